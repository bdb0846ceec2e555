package dev.pluginhost.base.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** BIG1 and BIG2 stand for two integers that JavaScript sees as the one number ROUND. */
class UneditedTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {'a':BIG1,'b':BIG2,'c':1}                   | {'a':ROUND,'b':ROUND,'c':2}                        | {'a':BIG1,'b':BIG2,'c':2}
          {'b':1.0,'2':-0,'1':1e400}                  | {'1':1.7976931348623157e308,'2':0,'b':1,'n':1}     | {'b':1.0,'2':-0,'1':1e400,'n':1}
          {'a':BIG1,'b':1.0,'c':1e400}                | {'a':7,'b':2,'c':null}                             | {'a':7,'b':2,'c':null}
          {'old':BIG1,'f':1.0,'tiny':1e-400}          | {'new':{'id':ROUND},'one':1,'zero':0}              | {'new':{'id':BIG1},'one':1,'zero':0}
          {'a':[BIG1,BIG2,1.0]}                       | {'a':[0,ROUND,ROUND,1]}                            | {'a':[0,BIG1,BIG2,1.0]}
          {'a':{'z':[BIG1,BIG2],'1':1.0}}             | {'wrapped':{'a':{'1':1,'z':[ROUND,ROUND]}}}        | {'wrapped':{'a':{'z':[BIG1,BIG2],'1':1.0}}}
          {'a':[BIG1,BIG2]}                           | {'a':[5,ROUND]}                                    | {'a':[5,BIG2]}
          {'a':[{'i':BIG1,'n':1},{'i':BIG2,'n':2}]}   | {'a':[{'i':ROUND,'n':2}]}                          | {'a':[{'i':BIG2,'n':2}]}
          {'a':[{'i':BIG1,'n':1},{'i':BIG2,'n':2}]}   | {'a':[{'i':ROUND,'n':2,'x':0},{'i':ROUND,'n':1,'x':0}]} | {'a':[{'i':BIG2,'n':2,'x':0},{'i':BIG1,'n':1,'x':0}]}
          {'a':[{'i':BIG1,'n':1},{'i':BIG2,'n':2}]}   | {'a':[{'i':ROUND,'n':0},{'i':ROUND,'n':0}]}        | {'a':[{'i':BIG1,'n':0},{'i':BIG2,'n':0}]}
          {'a':0.1,'b':0.10000000000000001}           | {'a':0.1,'b':0.1,'c':0.1}                          | {'a':0.1,'b':0.10000000000000001,'c':0.1}
          """)
  void whatJavaScriptDidNotEditIsAsItWasSent(String sent, String returned, String restored)
      throws IOException {
    assertThat(text(Unedited.afterJavaScript(parse(sent), parse(returned))))
        .isEqualTo(expand(restored));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {"{'a':[BIG1,BIG2]} | {'a':[ROUND]}", "{'a':BIG1,'b':BIG2} | {'c':ROUND}"})
  void aNumberThatCouldBeEitherOfTwoIsNotGuessed(String sent, String returned) {
    assertThatThrownBy(() -> Unedited.afterJavaScript(parse(sent), parse(returned)))
        .hasMessageContainingAll(expand("BIG1"), expand("BIG2"));
  }

  @Test
  void aJavaHookLosesNeitherSpellingNorOrder() throws IOException {
    ObjectNode sent = parse("{'z':[-0,1e3,0.0000001],'y':BIG1,'a':-0.0}");
    Map<String, Object> edited = new HashMap<>(PlainJson.toMap(sent));
    edited.put("y", Long.parseLong(expand("BIG2")));

    assertThat(text(Unedited.afterJava(sent, PlainJson.object(edited))))
        .isEqualTo(expand("{'z':[-0,1e3,0.0000001],'y':BIG2,'a':-0.0}"));
  }

  private static String expand(String json) {
    return json.replace("BIG1", "1234567890123456789")
        .replace("BIG2", "1234567890123456790")
        .replace("ROUND", "1234567890123456800")
        .replace('\'', '"');
  }

  private static ObjectNode parse(String json) throws IOException {
    return (ObjectNode) Json.parse(expand(json));
  }

  private static String text(JsonNode value) {
    return new String(Json.bytes(value), UTF_8);
  }
}
