package dev.pluginhost.config;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Ascii;
import dev.pluginhost.base.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

class SettingsReferenceTest {
  private static final Path DOCS = Path.of(System.getProperty("project.root"), "docs");

  @Test
  void theManualHasEverySettingWithItsDefault() throws IOException {
    assertThat(Files.readAllLines(DOCS.resolve("configuration.md")))
        .endsWith(
            Arrays.stream(Setting.values())
                .map(
                    setting ->
                        "| `%s` | `%s` | %s | %s |"
                            .formatted(
                                setting.key(),
                                setting.byDefault(),
                                Ascii.toLowerCase(setting.level().name()),
                                setting.description()))
                .toArray(String[]::new));
  }

  @Test
  void theShippedSchemaIsCurrent() throws IOException {
    assertThat(Json.parse(Files.readAllBytes(DOCS.resolve("plugin-host.schema.json"))))
        .as("write it again with: plugin-host config --schema")
        .isEqualTo(Json.parse(Json.bytes(SettingsSchema.build())));
  }
}
