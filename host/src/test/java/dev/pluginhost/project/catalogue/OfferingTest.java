package dev.pluginhost.project.catalogue;

import static dev.pluginhost.testing.TestFiles.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.protocol.message.ListKind;
import dev.pluginhost.upstream.connection.Listing;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OfferingTest {
  private final List<String> warnings = new ArrayList<>();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "{} | {'inputSchema': {'type': 'object'}}",
        "{'inputSchema': '{\\'type\\':\\'object\\',\\'x\\':1}'} | {'inputSchema': {'type': 'object', 'x': 1}}",
        "{'inputSchema': {'properties': {'a': true}, 'required': true}} | {'inputSchema': {'type': 'object', 'properties': {'a': {}}}}",
        "{'inputSchema': {'type': 'object', 'items': {'$ref': '#/$defs/Gone'}}} | {'inputSchema': {'type': 'object', 'items': {}}}",
        "{'inputSchema': {'type': 'object'}, 'outputSchema': {'type': 'object', 'items': {'$ref': '#/x'}}} | {'inputSchema': {'type': 'object'}}",
        "{'inputSchema': {'type': 'object'}, 'description': null, 'annotations': {'readOnlyHint': 'yes', 'x': 1}} | {'inputSchema': {'type': 'object'}, 'annotations': {'x': 1}}"
      })
  void anInvalidDefinitionIsRepairedWithAWarning(String given, String expected) {
    assertThat(clean(Offering.NONE, json(given).put("name", "t")).list(ListKind.TOOLS))
        .containsExactly(json(expected).put("name", "t"));
    assertThat(warnings).singleElement().asString().contains("\"t\" was repaired");
  }

  @Test
  void whatCannotBeRepairedIsWithheldAndSpoilsNothing() {
    ObjectNode good =
        json(
            "{'name': 'good', 'x-future': 1.10, 'inputSchema': {'type': 'object', '$defs': {'a b': {}}, 'items': {'$ref': '#/$defs/a%20b'}}}");

    Offering tools =
        clean(
            Offering.NONE,
            json("{'inputSchema': {}}"),
            TextNode.valueOf("junk"),
            json("{'name': 'list', 'inputSchema': {'type': 'array'}}"),
            good,
            good);

    assertThat(tools.list(ListKind.TOOLS)).singleElement().hasToString(good.toString());
    assertThat(warnings).hasSize(3).allMatch(warning -> warning.contains("withheld"));
  }

  @Test
  void neitherTheOrderOfToolsNorThatOfTheirKeysMovesTheList() {
    ObjectNode b = json("{'name': 'b', 'inputSchema': {'type': 'object'}}");
    ObjectNode twin = json("{'name': 'b', 'title': 'twin', 'inputSchema': {'type': 'object'}}");
    Offering first =
        clean(Offering.NONE, b, twin, json("{'name': 'a', 'inputSchema': {'type': 'object'}}"));

    assertThat(
            clean(first, json("{'inputSchema': {'type': 'object'}, 'name': 'a'}"), twin, b)
                .list(ListKind.TOOLS))
        .hasToString(first.list(ListKind.TOOLS).toString());
  }

  private Offering clean(Offering known, JsonNode... tools) {
    return Offering.of(
        new Listing(Map.of(ListKind.TOOLS, List.of(tools)), Json.object(), ""),
        known,
        warnings::add);
  }
}
