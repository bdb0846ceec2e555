package dev.pluginhost.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;

class ServeCommandTest {
  @ParameterizedTest
  @ValueSource(strings = {"", "--port 0", "--port 08080", "--on-demand", "--on-demand --port 1"})
  void aUsualLineMeansWhatTheParserMakesOfIt(String options) {
    String[] words = options.isEmpty() ? new String[0] : options.split(" ", -1);

    assertThat(ServeCommand.ofUsual(("serve " + options).strip().split(" ", -1)).orElseThrow())
        .usingRecursiveComparison()
        .ignoringFields("command")
        .isEqualTo(CommandLine.populateCommand(new ServeCommand(), words));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "stop",
        "serve --help",
        "serve --port",
        "serve --port -1",
        "serve --port 1 --stdio"
      })
  void anyOtherIsLeftToTheParser(String line) {
    assertThat(ServeCommand.ofUsual(line.split(" ", -1))).isEmpty();
  }
}
