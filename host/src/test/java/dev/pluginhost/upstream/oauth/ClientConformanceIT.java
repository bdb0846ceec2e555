package dev.pluginhost.upstream.oauth;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pluginhost.testing.Jar;
import dev.pluginhost.testing.TestFiles;
import dev.pluginhost.testing.World;
import java.io.File;
import java.nio.file.Path;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * The scored client scenarios of the MCP conformance suite. They take minutes, and run only if
 * {@code conformance.node} names Node 22 or later.
 */
@EnabledIfSystemProperty(named = "conformance.node", matches = ".+")
class ClientConformanceIT {
  private static final Path SUITE =
      TestFiles.PROJECT_ROOT
          .resolve("src/node/node_modules/@modelcontextprotocol/conformance")
          .toAbsolutePath();

  @RegisterExtension final World world = new World();

  static Stream<Arguments> scenarios() {
    Pattern wanted = Pattern.compile(System.getProperty("conformance.only", ""));
    return Stream.of("2025-11-25", "2026-07-28")
        .flatMap(
            revision ->
                TestFiles.read(SUITE.resolve("requirements/" + revision + ".yaml"))
                    .lines()
                    .dropWhile(line -> !line.equals("client:"))
                    .skip(1)
                    .takeWhile(line -> !line.matches("\\w.*"))
                    .filter(line -> line.startsWith("  - "))
                    .map(line -> line.substring(4))
                    .filter(scenario -> wanted.matcher(revision + " " + scenario).find())
                    .map(scenario -> Arguments.of(revision, scenario)));
  }

  @ParameterizedTest
  @MethodSource("scenarios")
  void passes(String revision, String scenario) {
    String driver =
        "\"%s\" -XX:TieredStopAtLevel=1 \"-Dproject.root=%s\" %s"
            .formatted(
                Jar.JAVA,
                TestFiles.PROJECT_ROOT.toAbsolutePath(),
                ConformanceDriver.class.getName());
    ProcessBuilder suite =
        new ProcessBuilder(
            System.getProperty("conformance.node"),
            SUITE.resolve("dist/index.js").toString(),
            "client",
            "--command=" + driver,
            "--scenario=" + scenario,
            "--spec-version=" + revision,
            "--timeout=100000");
    suite.directory(world.project.toFile());
    // The packaged classes come first, so it is they that are tested.
    suite
        .environment()
        .put("CLASSPATH", Jar.PATH + File.pathSeparator + System.getProperty("java.class.path"));

    World.Ran ran = Jar.run(world, suite);

    String report = ran.out() + ran.err();
    assertThat(report).as("%s %s", revision, scenario).contains("OVERALL: PASSED");
    assertThat(ran.exitCode()).as(report).isZero();
  }
}
