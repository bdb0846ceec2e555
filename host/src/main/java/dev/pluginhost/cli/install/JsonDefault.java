package dev.pluginhost.cli.install;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pluginhost.cli.edit.JsonText;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** A setting that the host wants, unless the user has chosen a value. */
record JsonDefault(Path file, List<String> path, JsonNode value) implements Addition {
  @Override
  public String addTo(String text) throws IOException {
    JsonText json = JsonText.parse(text);
    return json.at(path).isMissingNode() ? json.put(path, value).text() : text;
  }

  @Override
  public String removeFrom(String text) throws IOException {
    JsonText json = JsonText.parse(text);
    return json.at(path).equals(value) ? json.prune(path).text() : text;
  }
}
