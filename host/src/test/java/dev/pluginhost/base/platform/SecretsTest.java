package dev.pluginhost.base.platform;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class SecretsTest {
  @Test
  void onlyTokensThatWereReplacedLongAgoAreForgotten() {
    Secrets secrets = new Secrets();
    secrets.add("configured");
    secrets.addPassing("replaced");

    for (int i = 0; i < 256; i++) {
      secrets.addPassing("in-use");
      secrets.addPassing("token-" + i);
    }

    assertThat(secrets.mask("configured replaced in-use")).isEqualTo("*** replaced ***");
  }
}
