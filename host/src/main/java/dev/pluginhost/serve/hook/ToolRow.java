package dev.pluginhost.serve.hook;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.collect.ImmutableBiMap;
import java.io.IOException;
import java.util.List;

/**
 * One of an agent's own tools, as plugins that were written for OpenCode know it.
 *
 * @param names what the agent calls it
 * @param renamed OpenCode's name for each argument that the agent calls otherwise
 */
record ToolRow(
    List<String> names, String shownAs, ImmutableBiMap<String, String> renamed, Reading reading) {
  /** Makes one call of the agent into those that plugins see, which make changes in {@code own}. */
  @FunctionalInterface
  interface Reading {
    List<ShownCall> read(ToolRow row, ObjectNode own, Place place) throws IOException;
  }

  static ToolRow of(String shownAs, String... names) {
    return new ToolRow(
        List.of(names), shownAs, ImmutableBiMap.of(), (row, own, place) -> List.of(row.whole(own)));
  }

  /** A shell that keeps its directory between calls, where OpenCode's is told each time. */
  static List<ShownCall> inShell(ToolRow row, ObjectNode own, Place place) {
    ShownCall call = row.whole(own);
    JsonNode cwd = TextNode.valueOf(place.cwd().toString());
    return List.of(
        place.cwd().equals(place.project())
            ? call.fixing("workdir", cwd)
            : call.with("workdir", cwd));
  }

  /** A tool that takes paths from the current directory. */
  static List<ShownCall> withWholePaths(ToolRow row, ObjectNode own, Place place) {
    return List.of(row.whole(own).withAbsolute("filePath", place).withAbsolute("workdir", place));
  }

  ToolRow renaming(String own, String openCodes) {
    return new ToolRow(
        names,
        shownAs,
        ImmutableBiMap.<String, String>builder().putAll(renamed).put(own, openCodes).buildOrThrow(),
        reading);
  }

  ToolRow readBy(Reading other) {
    return new ToolRow(names, shownAs, renamed, other);
  }

  ShownCall whole(ObjectNode own) {
    return ShownCall.of(shownAs, own, renamed);
  }

  List<ShownCall> show(ObjectNode own, Place place) throws IOException {
    return reading.read(this, own, place);
  }
}
