package dev.pluginhost.base.json;

import static dev.pluginhost.testing.TestFiles.json;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.primitives.Bytes;
import dev.pluginhost.protocol.message.JsonRpc;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;

class PiecesTest {
  private final SerializedArray list =
      new SerializedArray(Collections.nCopies(1000, json("{'name': 'a tool of some length é'}")));
  private final ObjectNode response =
      JsonRpc.result(
          TextNode.valueOf("\"id\""),
          Json.object().<ObjectNode>set("\n", list).set("_meta", json("{'after': [1]}")));

  @Test
  void thePiecesAreTheMessageAndShareTheBytesOfAList() {
    for (JsonNode message : List.of(response, Json.array().add(1).add(response).add(response))) {
      List<byte[]> pieces = Pieces.of("<", message, ">");

      assertThat(new String(Bytes.concat(pieces.toArray(byte[][]::new)), UTF_8))
          .isEqualTo("<" + new String(Json.bytes(message), UTF_8) + ">");
      assertThat(pieces).anySatisfy(piece -> assertThat(piece).isSameAs(list.bytes()));
    }
  }

  @Test
  void aSmallMessageIsOnePiece() {
    assertThat(Pieces.of("data: ", json("{'result': {}}"), "\n\n")).hasSize(1);
  }
}
