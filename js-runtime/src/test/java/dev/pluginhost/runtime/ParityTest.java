package dev.pluginhost.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Each script under {@code parity/} must print what the text file beside it holds. That text is
 * what Node or Bun prints, which is checked too where they are installed. A script for one kind of
 * system says so in its first line.
 */
class ParityTest {
  private static final Path SCRIPTS = Path.of("src/test/resources/parity");

  @TempDir Path directory;

  static Stream<String> node() throws IOException {
    return scripts("node");
  }

  static Stream<String> bun() throws IOException {
    return scripts("bun");
  }

  @ParameterizedTest
  @MethodSource({"node", "bun"})
  void printsTheSameHere(String script) throws Exception {
    try (TestRealm realm = new TestRealm(directory.toRealPath())) {
      assertThat(realm.run(source(script))).isEqualTo(read(script + ".txt"));
      assertThat(realm.events).isEmpty();
    }
  }

  @Tag("needs-node")
  @ParameterizedTest
  @MethodSource("node")
  void printsTheSameUnderNode(String script) throws Exception {
    assertThat(RealRuntime.run("node", source(script), directory)).isEqualTo(read(script + ".txt"));
  }

  @ParameterizedTest
  @MethodSource("bun")
  void printsTheSameUnderBun(String script) throws Exception {
    assumeTrue(RealRuntime.isInstalled("bun"), "Bun is not on the PATH");
    assertThat(RealRuntime.run("bun", source(script), directory)).isEqualTo(read(script + ".txt"));
  }

  private static Stream<String> scripts(String runtime) throws IOException {
    try (Stream<Path> files = Files.list(SCRIPTS.resolve(runtime))) {
      return files
          .map(file -> runtime + "/" + file.getFileName())
          .filter(name -> name.endsWith(".js"))
          .map(name -> name.substring(0, name.length() - ".js".length()))
          .sorted()
          .toList()
          .stream();
    }
  }

  private static String source(String script) throws IOException {
    String source = read(script + ".js");
    String foreign = OS.WINDOWS.isCurrentOs() ? "// Unix only" : "// Windows only";
    assumeFalse(source.startsWith(foreign), source.lines().findFirst().orElseThrow());
    return source;
  }

  private static String read(String name) throws IOException {
    return Files.readString(SCRIPTS.resolve(name));
  }
}
