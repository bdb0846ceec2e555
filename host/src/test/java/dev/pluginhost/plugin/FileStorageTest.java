package dev.pluginhost.plugin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pluginhost.api.PluginStorage;
import dev.pluginhost.base.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FileStorageTest {
  @TempDir Path folder;

  @Test
  void keepsValuesUnderAnyKey() throws IOException {
    List<String> keys = List.of("", "../up", "A", "a", "a/é\n" + "x".repeat(500));
    for (String key : keys) {
      new FileStorage(folder).set(key, Map.of("key", List.of(key, 1)));
    }

    PluginStorage reopened = new FileStorage(folder);
    assertThat(reopened.keys("")).isEqualTo(keys);
    assertThat(reopened.keys("a/")).hasSize(1);
    assertThat(reopened.get("../up")).contains(Map.of("key", List.of("../up", 1)));
    reopened.remove("A");
    assertThat(reopened.get("A")).isEmpty();
    assertThat(reopened.get("a")).isPresent();
  }

  @Test
  void neverOverwritesANewerFormat() throws IOException {
    PluginStorage storage = new FileStorage(folder);
    storage.set("n", 1);
    Path file = folder.toFile().listFiles()[0].toPath();
    Files.writeString(file, "{\"version\":2}");

    assertThatThrownBy(() -> storage.set("n", 2)).hasMessageContaining(file + " has format 2");
    assertThatThrownBy(() -> storage.get("n")).hasMessageContaining("format 2");
    assertThat(file).hasContent("{\"version\":2}");
  }

  @Test
  void whatItAcceptsItCanReadBack() throws IOException {
    PluginStorage storage = new FileStorage(folder);
    Object value = List.of();
    for (int depth = 1; depth < Json.MAX_DEPTH - 1; depth++) {
      value = List.of(value);
    }
    Object tooDeep = List.of(value);

    storage.set("deep", value);

    assertThatThrownBy(() -> storage.set("deep", tooDeep)).hasMessageContaining("nested");
    assertThat(storage.get("deep")).contains(value);
  }

  @Test
  void aDamagedFileCostsOneValue() throws IOException {
    PluginStorage storage = new FileStorage(folder);
    storage.set("nothing", null);
    Files.writeString(folder.resolve("other.json"), "{");

    assertThat(storage.keys("")).containsExactly("nothing");
    assertThat(storage.contains("nothing")).isTrue();
    assertThat(storage.contains("absent")).isFalse();
  }
}
