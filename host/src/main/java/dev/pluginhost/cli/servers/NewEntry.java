package dev.pluginhost.cli.servers;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.cli.client.CommandException;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The words of {@code mcp add} that make a server's entry. No error repeats a value. */
final class NewEntry {
  private static final Pattern URL = Pattern.compile("[A-Za-z][A-Za-z0-9+.-]+://\\S+");
  private static final Pattern VARIABLE = Pattern.compile("(?s)([^=\\s]+)=(.*)");
  private static final Pattern HEADER = Pattern.compile("([!#$%&'*+.^_`|~\\w-]+)\\s*[:=]\\s*(.*)");

  @Option(names = "--url", paramLabel = "URL", description = "A remote server's URL.")
  private @Nullable String url;

  @Option(
      names = {"-e", "--env"},
      paramLabel = "NAME=VALUE",
      description = "A variable for a local server. {env:NAME} keeps a secret out of the file.")
  private List<String> variables = new ArrayList<>();

  @Option(
      names = {"-H", "--header"},
      paramLabel = "NAME=VALUE",
      description = "A header for a remote server.")
  private List<String> headers = new ArrayList<>();

  /**
   * @param words a command, a URL, or none
   * @param here where the command was typed
   * @param anchored whether the server may start elsewhere, so that files need their whole paths
   */
  ObjectNode build(List<String> words, Path here, boolean anchored) {
    require(
        words.isEmpty() != (url == null),
        "Give a command after --, or a URL. For example: mcp add memory -- npx -y @modelcontextprotocol/server-memory");
    if (url != null) {
      return remote(url);
    }
    return words.size() == 1 && URL.matcher(words.get(0)).matches()
        ? remote(words.get(0))
        : local(words, here, anchored);
  }

  private ObjectNode remote(String address) {
    require(
        URL.matcher(address).matches() || address.matches("\\{(env|file):.*"),
        "The URL must be whole, such as https://example.com/mcp");
    require(variables.isEmpty(), "--env is for a local server; a remote one takes --header");
    ObjectNode entry = Json.object().put("type", "remote").put("url", address);
    addAll(entry, "headers", headers, HEADER, "--header takes NAME=VALUE, on one line");
    return entry;
  }

  private ObjectNode local(List<String> words, Path here, boolean anchored) {
    require(headers.isEmpty(), "--header is for a remote server; a local one takes --env");
    String program = words.get(0);
    require(!program.isBlank(), "The command is empty");
    require(
        words.size() > 1 || !program.contains(" ") || fileAt(here, program).exists(),
        "The command is one word with spaces in it, and no such file exists. Leave out the quotes, after --");
    ObjectNode entry = Json.object().put("type", "local");
    ArrayNode command = entry.putArray("command");
    for (String word : words) {
      boolean onPath = command.isEmpty() && !word.matches(".*[/\\\\].*");
      File file = fileAt(here, word);
      command.add(
          anchored && !onPath && file.isFile() ? file.toPath().normalize().toString() : word);
    }
    addAll(entry, "environment", variables, VARIABLE, "--env takes NAME=VALUE");
    return entry;
  }

  /** A {@link File}, since any word may be tried, and most are no path on Windows. */
  private static File fileAt(Path here, String word) {
    return new File(word).isAbsolute() ? new File(word) : new File(here.toFile(), word);
  }

  private static void addAll(
      ObjectNode entry, String key, List<String> pairs, Pattern form, String otherwise) {
    for (String pair : pairs) {
      Matcher parts = form.matcher(pair);
      require(parts.matches(), otherwise);
      entry.withObjectProperty(key).put(parts.group(1), parts.group(2));
    }
  }

  private static void require(boolean condition, String otherwise) {
    if (!condition) {
      throw new CommandException(CommandException.USAGE, otherwise);
    }
  }
}
