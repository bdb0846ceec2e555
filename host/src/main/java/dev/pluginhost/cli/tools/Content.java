package dev.pluginhost.cli.tools;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pluginhost.cli.client.Shell;
import java.util.ArrayList;
import java.util.List;

/** Shows tools and prompts, and what they give back. */
public final class Content {
  private Content() {}

  public static void printResult(Shell shell, JsonNode result) {
    if (result.path("content").isEmpty() && result.has("structuredContent")) {
      shell.printJson(result.path("structuredContent"));
    } else {
      result.path("content").forEach(part -> shell.print(textOf(part)));
    }
  }

  /** A tool's name, description and arguments. */
  public static String describeTool(JsonNode tool) {
    return describe(tool, tool.path("inputSchema"));
  }

  static String describe(JsonNode item, JsonNode schema) {
    List<String> lines = new ArrayList<>(List.of(item.path("name").asText()));
    item.path("description").asText().strip().lines().forEach(line -> lines.add("  " + line));
    List<String> arguments = SchemaText.of(new Schema(schema));
    lines.add(arguments.isEmpty() ? "It names no arguments." : "Arguments:");
    lines.addAll(arguments);
    return String.join("\n", lines);
  }

  /** One block of a result or a message. What a terminal cannot show is named. */
  static String textOf(JsonNode part) {
    JsonNode inner = part.has("resource") ? part.path("resource") : part;
    if (inner.path("text").isTextual()) {
      return inner.path("text").asText();
    }
    String kind = inner.path("mimeType").asText(part.path("type").asText());
    return inner.has("uri")
        ? "[resource %s; \"plugin-host resources read\" gets it]"
            .formatted(inner.path("uri").asText())
        : "[" + kind + "; --json shows it]";
  }
}
