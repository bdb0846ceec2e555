package dev.pluginhost.serve.activity;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.platform.Secrets;
import dev.pluginhost.testing.TestFiles;
import org.junit.jupiter.api.Test;

class ArgumentPreviewTest {
  private final Secrets secrets = new Secrets();

  @Test
  void masksKnownSecretsAndValuesWithSecretNames() {
    secrets.add("known\"secret");
    ObjectNode arguments = TestFiles.json("{'n': [1, null], 'db': {'password': ['x']}}");

    assertThat(ArgumentPreview.of(arguments.put("text", "a known\"secret"), secrets))
        .isEqualTo(
            "{'n': [1, null], 'db': {'password': '***'}, 'text': 'a ***'}".replace('\'', '"'));
  }

  @Test
  void isShortAndShowsNoPartOfASecretAtItsEdge() {
    secrets.add("Z".repeat(40));
    for (int before = ArgumentPreview.LENGTH - 60; before < ArgumentPreview.LENGTH; before++) {
      ObjectNode arguments =
          Json.object().put("text", "x".repeat(before) + "Z".repeat(40) + "x".repeat(100_000));

      assertThat(ArgumentPreview.of(arguments, secrets))
          .hasSize(ArgumentPreview.LENGTH)
          .doesNotContain("Z");
    }
  }
}
