package dev.pluginhost.cli.tools;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.cli.client.CommandException;
import dev.pluginhost.testing.TestFiles;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArgumentsTest {
  private static final JsonNode SCHEMA =
      TestFiles.json(
          """
          {'type': 'object', 'required': ['text'], 'properties': {
            'text': {'type': 'string', 'description': 'What to say'},
            'count': {'type': 'integer', 'default': 1},
            'ratio': {'type': 'number'},
            'loud': {'type': 'boolean'},
            'note': {'anyOf': [{'type': 'string'}, {'type': 'null'}]},
            'level': {'enum': ['1', '2']},
            'ids': {'type': 'array', 'items': {'type': 'integer'}},
            'a.b': {'type': 'string'},
            'any': {},
            'tree': {'$ref': '#/$defs/tree'}},
           '$defs': {'tree': {'type': 'object', 'properties': {
            'zip': {'type': 'string'}, 'child': {'$ref': '#/$defs/tree'}}}}}
          """);

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          text=42                        | {'text': '42'}
          text=a=b:=é                    | {'text': 'a=b:=é'}
          text=                          | {'text': ''}
          text={}                        | {'text': '{}'}
          count=3 ratio=2 loud=false     | {'count': 3, 'ratio': 2, 'loud': false}
          count=12345678901234567890     | {'count': 12345678901234567890}
          note=null level=1              | {'note': 'null', 'level': '1'}
          note:=null                     | {'note': null}
          ids=1 ids=[2,3]                | {'ids': [1, 2, 3]}
          a.b=1                          | {'a.b': '1'}
          any=7                          | {'any': 7}
          any=007                        | {'any': '007'}
          tree.zip=01 tree.child.zip=2   | {'tree': {'zip': '01', 'child': {'zip': '2'}}}
          {"text":"a=b","other":1} text=c | {'text': 'c', 'other': 1}
          """)
  void aValueHasTheTypeOfItsKey(String typed, String expected) {
    assertThat(Arguments.parse(List.of(typed.split(" "))).typedBy(SCHEMA))
        .isEqualTo(TestFiles.json(expected));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          count=1.5       | "count" must be a whole number
          ratio=1,5       | "ratio" must be a number
          loud=yes        | "loud" must be true or false
          ids=x           | "ids" must be a whole number
          tree=x          | "tree" must be a JSON object
          txet=x          | no argument "txet". Did you mean text?
          tree.zap=x      | no argument "tree.zap". Did you mean zip?
          text=a text=b   | "text" is given twice
          text=hello you  | "you" is not key=value
          any:=oops       | "any" is not JSON: expected a value
          {text:1}        | expected a key in double quotes (line 1, column 2)
          [1]             | must be a JSON object
          """)
  void aMistakeIsRefusedByName(String typed, String message) {
    assertThatThrownBy(() -> Arguments.parse(List.of(typed.split(" "))).typedBy(SCHEMA))
        .hasMessageContaining(message)
        .isInstanceOfSatisfying(
            CommandException.class,
            e -> assertThat(e.exitCode()).isEqualTo(CommandException.USAGE));
  }

  @Test
  void aSchemaIsShownUnderTheKeysThatACallTakes() {
    assertThat(SchemaText.of(new Schema(SCHEMA)))
        .containsSubsequence(
            "  text: string, required",
            "      What to say",
            "  count: integer, default 1",
            "  note: string or null",
            "  level: \"1\" | \"2\"",
            "  ids: array of integer",
            "  tree.zip: string")
        .endsWith("  tree.child: object");
  }

  @Test
  void aSchemaIsShownUpToALimitOfFields() {
    ObjectNode schema = Json.object().put("$ref", "#/$defs/0");
    for (int level = 0; level < 40; level++) {
      ObjectNode fields = schema.withObject("/$defs").putObject("" + level).putObject("properties");
      fields.putObject("left").put("$ref", "#/$defs/" + (level + 1));
      fields.putObject("right").put("$ref", "#/$defs/" + (level + 1));
    }

    assertThat(SchemaText.of(new Schema(schema))).hasSize(501).last().asString().contains("500");
  }
}
