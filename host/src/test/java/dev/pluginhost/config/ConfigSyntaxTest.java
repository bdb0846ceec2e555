package dev.pluginhost.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pluginhost.base.platform.Secrets;
import dev.pluginhost.testing.TestFiles;
import java.io.RandomAccessFile;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConfigSyntaxTest extends ConfigTestBase {
  private static final String CLEAN =
      "// mine\n{\n  /* \"x\" */ \"mcp\": {\"é\": {\"type\": \"local\", \"command\": [\"世界\", \"a//b\",],},},\n}\n";

  @ParameterizedTest
  @CsvSource({
    "UTF-8, false",
    "UTF-8, true",
    "UTF-16LE, true",
    "UTF-16BE, true",
    "UTF-16LE, false",
    "UTF-16BE, false",
    "UTF-32LE, true"
  })
  void aFileReadsTheSameHoweverItWasSaved(String charset, boolean mark) throws Exception {
    Path folder = world.root.resolve("my config é");
    world.variables.put("OPENCODE_CONFIG_DIR", folder.toString());
    for (String ending : List.of("\n", "\r\n", "\r")) {
      TestFiles.write(
          folder.resolve("opencode.json"),
          ((mark ? "\uFEFF" : "") + CLEAN.replace("\n", ending))
              .getBytes(Charset.forName(charset)));

      assertThat(local("é").command()).containsExactly("世界", "a//b");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"", " \r\n", "\uFEFF", "// nothing yet", "{}"})
  void anEmptyFileIsAnEmptyConfig(String text) throws Exception {
    global(text);

    assertThat(load().servers(List.of()).all()).isEmpty();
  }

  @Test
  void aFaultNamesTheFileAndThePosition() {
    Path file = global("{\n  'mcp': {\n    'a' 1\n");
    assertThatThrownBy(this::load).hasMessageStartingWith(file + ":3:9: ");

    global("{'key': hunter22}");
    assertThatThrownBy(this::load)
        .hasMessageContaining("double quotes")
        .hasMessageNotContaining("hunter22");

    global("{} {}");
    assertThatThrownBy(this::load).hasMessageContaining(":1:4: unexpected text");

    TestFiles.write(file, new byte[] {'{', '\n', '"', (byte) 0xE9, '"'});
    assertThatThrownBy(this::load)
        .hasMessageContaining(file.toString())
        .hasMessageContaining("line 2 is not valid UTF-8");
  }

  @Test
  void aFilePastTheLimitsIsRefused() throws Exception {
    Path file = global("{'a':" + "[".repeat(100_000));
    assertThatThrownBy(this::load).hasMessageContaining("limit of 100 levels");

    try (RandomAccessFile huge = new RandomAccessFile(file.toFile(), "rw")) {
      huge.setLength(100 << 20);
    }
    assertThatThrownBy(this::load)
        .hasMessageContaining(file.toString())
        .hasMessageContaining("limit of 4 MB");
  }

  @Test
  void placeholdersWorkInStringsWithoutQuotesAndInPaths() throws Exception {
    world.variables.putAll(Map.of("MS", "1500", "DIR", "keys", "INJECT", "1, \"enabled\": false"));
    TestFiles.write(world.home.resolve("keys/token"), "\uFEFFfile-secret\r\n");
    global(
        """
        {'mcp': {'a': { // {file:not read}
          'command': ['x', '{file:~/{env:DIR}/token}', '{file:absent}', '{env:UNSET}', '$DIR', {env:INJECT}],
          'timeout': {env:MS}, 'cwd': {env:UNSET}}}}""");

    assertThat(local("a").command())
        .containsExactly("x", "file-secret", "", "", "$DIR", "1, \"enabled\": false");
    assertThat(launch("a").settings().duration(Setting.EXECUTION_TIMEOUT)).hasMillis(1500);
    assertThat(load().warnings())
        .anySatisfy(warning -> assertThat(warning).contains("opencode.json:2", "{file:absent}"));
    assertThat(secrets.mask("said file-secret")).isEqualTo("said ***");
  }

  @Test
  void aVariableThatTheHostNeedsAndIsNotSetIsNamedAndNotShownAsASecret() throws Exception {
    world.variables.put("EMPTY", "");
    Path file =
        global(
            """
            {'provider': {'p': {'apiKey': '{env:NOT_OURS}'}}, 'mcp': {'a': {'command': ['x', '{env:EMPTY}'],
              'environment': {'API_KEY': '{env:UNSET}'}}}}""");

    assertThat(load().warnings()).singleElement().asString().startsWith(file + ":2: {env:UNSET}");
    assertThat(load().report(List.of()).toString()).doesNotContain(Secrets.MASK);
  }
}
