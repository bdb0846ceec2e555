package dev.pluginhost;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pluginhost.testing.TestFiles;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Keeps the manual's table of limits from naming a test that is gone. */
class LimitsTableTest {
  private static final Pattern TEST = Pattern.compile("`(\\w+(?:Test|IT))\\.(\\w+)` \\|$");

  @Test
  void everyLimitNamesATestThatExists() {
    String page = TestFiles.read(TestFiles.PROJECT_ROOT.resolve("docs/protocol.md"));
    List<Path> sources =
        Stream.of("host/src/test/java", "js-runtime/src/test/java")
            .flatMap(folder -> TestFiles.under(TestFiles.PROJECT_ROOT.resolve(folder)).stream())
            .toList();

    assertThat(
            page.substring(page.indexOf("## Limits"), page.indexOf("## Conformance"))
                .lines()
                .filter(line -> line.startsWith("| ") && !line.startsWith("| **"))
                .skip(1))
        .isNotEmpty()
        .allSatisfy(
            row -> {
              Matcher test = TEST.matcher(row);
              assertThat(test.find()).as("it names a test").isTrue();
              assertThat(sources)
                  .anyMatch(
                      file ->
                          file.endsWith(test.group(1) + ".java")
                              && TestFiles.read(file).contains("void " + test.group(2) + "("));
            });
  }
}
