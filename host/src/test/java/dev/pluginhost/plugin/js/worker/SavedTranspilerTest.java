package dev.pluginhost.plugin.js.worker;

import static com.google.common.collect.Iterables.getOnlyElement;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.io.MoreFiles;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.runtime.modules.ModuleException;
import dev.pluginhost.runtime.modules.Transpiler;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.Base64;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SavedTranspilerTest {
  private static final Path FILE = Path.of("guard.ts");

  @TempDir Path folder;
  private int runs;

  @Test
  void aLaterWorkerGetsTheSameCodeWithoutTranspiling() throws Exception {
    assertThat(worker("1").transpile(FILE, "é\ud800")).isEqualTo("é\ud800 #1");
    assertThat(worker("1").transpile(FILE, "é\ud800")).isEqualTo("é\ud800 #1");
  }

  @Test
  void anEditOrAnotherBuildOrAnotherKindOfFileIsTranspiledAnew() throws Exception {
    worker("1").transpile(FILE, "a");

    assertThat(worker("1").transpile(FILE, "b")).isEqualTo("b #2");
    assertThat(worker("2").transpile(FILE, "b")).isEqualTo("b #3");
    assertThat(worker("2").transpile(Path.of("guard.tsx"), "b")).isEqualTo("b #4");
    assertThat(MoreFiles.listFiles(folder)).hasSize(2);
  }

  @Test
  void aFileThatNoLongerCompilesIsNotServedFromItsOldEntry() throws Exception {
    worker("1").transpile(FILE, "a");

    assertThatThrownBy(() -> worker("1").transpile(FILE, "")).hasMessage("empty");
  }

  @Test
  void aSecretInThePluginIsNotInTheCache() throws Exception {
    worker("1").transpile(FILE, "sk-live-12345678");

    JsonNode entry = Json.parse(Files.readAllBytes(getOnlyElement(MoreFiles.listFiles(folder))));
    byte[] code = Base64.getDecoder().decode(entry.path("code").asText());
    assertThat(entry + new String(code, ISO_8859_1)).doesNotContain("12345678");
  }

  @Test
  void aDamagedEntryIsReplaced() throws Exception {
    worker("1").transpile(FILE, "a");
    Files.writeString(getOnlyElement(MoreFiles.listFiles(folder)), "{\"version\": 1, \"co");

    assertThat(worker("1").transpile(FILE, "a")).isEqualTo("a #2");
    assertThat(worker("1").transpile(FILE, "a")).isEqualTo("a #2");
  }

  @Test
  void aFolderThatCannotBeWrittenCostsOnlyTime() throws Exception {
    folder = Files.createFile(folder.resolve("a file"));

    assertThat(worker("1").transpile(FILE, "a")).isEqualTo("a #1");
    assertThat(worker("1").transpile(FILE, "a")).isEqualTo("a #2");
  }

  @Test
  void oldEntriesGoWhenANewOneIsWritten() throws Exception {
    worker("1").transpile(Path.of("deleted.ts"), "a");
    Path old = getOnlyElement(MoreFiles.listFiles(folder));
    Instant longAgo = Instant.now().minus(SavedTranspiler.KEPT_FOR).minusSeconds(60);
    Files.setLastModifiedTime(old, FileTime.from(longAgo));

    worker("1").transpile(FILE, "a");

    assertThat(MoreFiles.listFiles(folder)).hasSize(1).doesNotContain(old);
  }

  private Transpiler worker(String build) {
    Transpiler counting =
        (file, source) -> {
          if (source.isEmpty()) {
            throw ModuleException.notFound("empty");
          }
          return source + " #" + ++runs;
        };
    return new SavedTranspiler(counting, folder, build, Runnable::run);
  }
}
