package dev.pluginhost.serve.dashboard;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pluginhost.serve.dashboard.ArgumentCheck.UncheckableException;
import dev.pluginhost.testing.ScriptedHttp;
import dev.pluginhost.testing.TestFiles;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ArgumentCheckTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "'$schema':'http://json-schema.org/draft-07/schema#',",
        "'$schema':'http://json-schema.org/draft-04/schema#',",
        "'$schema':'https://json-schema.org/draft/2020-12/schema',"
      })
  void eachProblemNamesItsField(String dialect) throws Exception {
    String schema =
        """
        {%s'x-own':1,'required':['id'],
         'properties':{'at':{'format':'date-time'},'lines':{'items':{'$ref':'#/definitions/line'}}},
         'definitions':{'line':{'properties':{'size':{'enum':['S','L']}}}}}"""
            .formatted(dialect);

    assertThat(problems(schema, "{'id':1,'at':'soon','lines':[{'size':'S'}]}")).isEmpty();
    assertThat(problems(schema, "{'lines':[{},{'size':'M'}]}"))
        .satisfiesExactlyInAnyOrder(
            problem -> assertThat(problem).contains("required", "id"),
            problem -> assertThat(problem).startsWith("lines[1].size: ").contains("S", "L"));
  }

  @Test
  void aLargeNumberIsComparedExactly() throws Exception {
    String schema = "{'properties':{'n':{'type':'integer','maximum':9007199254740992}}}";

    assertThat(problems(schema, "{'n':9007199254740992}")).isEmpty();
    assertThat(problems(schema, "{'n':9007199254740993}")).hasSize(1);
  }

  @Test
  void onlyTheFirstProblemsAreTold() throws Exception {
    String numbers = IntStream.range(0, 50).mapToObj(Integer::toString).collect(joining(","));

    assertThat(
            problems("{'properties':{'a':{'items':{'type':'string'}}}}", "{'a':[" + numbers + "]}"))
        .hasSize(ArgumentCheck.MAX_PROBLEMS);
  }

  @Test
  void whatASchemaRefersToIsNotFetched() {
    try (ScriptedHttp web = new ScriptedHttp()) {
      web.on("GET /schema", call -> call.respond(200, "{}"));

      assertThatThrownBy(() -> problems("{'$ref':'%s'}".formatted(web.url("/schema")), "{}"))
          .isInstanceOf(UncheckableException.class);
      assertThat(web.calls("GET /schema")).isEmpty();
    }
  }

  @Test
  void aSchemaThatAsksForTooMuchWorkIsGivenUp() {
    String doubling =
        IntStream.range(0, 40)
            .mapToObj(
                level ->
                    "'d%d':{'allOf':[{'$ref':'#/$defs/d%d'},{'$ref':'#/$defs/d%2$d'}]}"
                        .formatted(level, level + 1))
            .collect(joining(",", "{'$ref':'#/$defs/d0','$defs':{", ",'d40':{}}}"));
    String backtracking = "{'properties':{'a':{'pattern':'^(.*a){30}$'}}}";

    for (String schema : List.of(doubling, backtracking, "{'$ref':'#'}")) {
      assertThatThrownBy(() -> problems(schema, "{'a':'" + "a".repeat(60) + "b'}"))
          .isInstanceOf(UncheckableException.class)
          .hasMessageMatching(".*(too many steps|too deep).*");
    }
  }

  private static List<String> problems(String schema, String arguments)
      throws UncheckableException {
    return ArgumentCheck.problems(TestFiles.json(schema), TestFiles.json(arguments));
  }
}
