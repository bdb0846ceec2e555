package dev.pluginhost.serve.hook;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.platform.Text;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The text of Codex's {@code apply_patch}, as one call of {@code write} or {@code edit} a file. */
final class Patch {
  private static final String ADD = "*** Add File:";
  private static final String UPDATE = "*** Update File:";
  private static final String DELETE = "*** Delete File:";
  private static final String MOVE = "*** Move to:";
  private static final String END = "*** End Patch";

  /** A marked line and those below it. What stands before the first has no marker. */
  private record Section(String marker, List<String> lines) {
    String path() {
      return trimmed(trimmed(lines.get(0)).substring(marker.length()));
    }

    /** The lines that begin with one of {@code signs}, without them. */
    String text(String signs) {
      return lines.stream()
          .skip(1)
          .filter(line -> !line.isEmpty() && signs.indexOf(line.charAt(0)) >= 0)
          .map(line -> line.substring(1) + "\n")
          .collect(joining());
    }
  }

  private final ObjectNode own;
  private final Place place;
  private final List<Section> sections = new ArrayList<>();

  private Patch(ObjectNode own, Place place) {
    this.own = own;
    this.place = place;
  }

  static List<ShownCall> read(ObjectNode own, Place place) throws IOException {
    Patch patch = new Patch(own, place);
    patch.split();
    List<ShownCall> calls = patch.calls();
    if (calls.isEmpty()) {
      throw new UnreadableCallException("the patch names no file");
    }
    return calls;
  }

  private void split() throws IOException {
    Section current = new Section("", new ArrayList<>());
    sections.add(current);
    for (String line : Splitter.on('\n').split(own.path("command").asText())) {
      Optional<String> marker =
          Stream.of(ADD, UPDATE, DELETE, MOVE, END).filter(trimmed(line)::startsWith).findFirst();
      if (marker.isPresent() && isText(line, marker.get(), current)) {
        marker = Optional.empty();
      }
      if (marker.isPresent()) {
        current = new Section(marker.get(), new ArrayList<>());
        sections.add(current);
      }
      current.lines().add(line);
    }
  }

  /** Codex forgives an indented marker, but within an update a space also begins unchanged text. */
  private static boolean isText(String line, String marker, Section current) throws IOException {
    if (!line.startsWith(" ") || !List.of(UPDATE, MOVE).contains(current.marker())) {
      return false;
    }
    if (marker.equals(END)) {
      return true;
    }
    throw new UnreadableCallException(
        "the line \"%s\" of the patch is indented, so it may or may not name a file"
            .formatted(Text.shorten(trimmed(line), 200)));
  }

  private List<ShownCall> calls() {
    List<ShownCall> calls = new ArrayList<>();
    for (int i = 0; i < sections.size(); i++) {
      Section section = sections.get(i);
      boolean moves = i + 1 < sections.size() && sections.get(i + 1).marker().equals(MOVE);
      switch (section.marker()) {
        case ADD -> calls.add(write(section, section.text("+")));
        case MOVE -> calls.add(write(section, section.text("+ ")));
        case UPDATE, DELETE -> calls.add(edit(section, moves ? sections.get(i + 1) : section));
        default -> {}
      }
    }
    return calls;
  }

  private ShownCall write(Section section, String content) {
    return call("write", section, Json.object().put("content", content));
  }

  private ShownCall edit(Section section, Section hunks) {
    return call(
        "edit",
        section,
        Json.object().put("oldString", hunks.text("- ")).put("newString", hunks.text("+ ")));
  }

  private ShownCall call(String tool, Section section, ObjectNode texts) {
    ObjectNode args = Json.object().put("filePath", place.absolute(section.path())).setAll(texts);
    return new ShownCall(tool, args, (key, value) -> !args.has(key) || change(section, key, value));
  }

  private boolean change(Section section, String key, JsonNode value) {
    List<String> lines = section.lines();
    if (key.equals("filePath") && value.isTextual() && !value.asText().contains("\n")) {
      lines.set(0, section.marker() + " " + value.asText());
    } else if (key.equals("content") && value.isTextual() && section.marker().equals(ADD)) {
      lines.subList(1, lines.size()).clear();
      value.asText().lines().forEach(line -> lines.add("+" + line));
    } else {
      return false;
    }
    own.put(
        "command", sections.stream().flatMap(all -> all.lines().stream()).collect(joining("\n")));
    return true;
  }

  private static String trimmed(String text) {
    return CharMatcher.whitespace().trimFrom(text);
  }
}
