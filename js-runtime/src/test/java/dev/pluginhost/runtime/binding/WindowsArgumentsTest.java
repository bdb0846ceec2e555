package dev.pluginhost.runtime.binding;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WindowsArgumentsTest {
  @Test
  void escapesQuotesAndTheBackslashesBeforeThem() throws Exception {
    assertThat(WindowsArguments.of(List.of("C:\\git.exe", "a b", "say \"hi\"", "\\\"x\\"), false))
        .containsExactly("C:\\git.exe", "a b", "\"say \\\"hi\\\"\"", "\"\\\\\\\"x\\\\\"");
  }

  @Test
  void leavesVerbatimArgumentsAlone() throws Exception {
    List<String> command = List.of("C:\\Windows\\CMD.EXE", "/c", "\"echo \"a\" & dir\"");

    assertThat(WindowsArguments.of(command, true)).isEqualTo(command);
  }

  @Test
  void quotesWhatCmdWouldActOnInTheArgumentsOfABatchFile() throws Exception {
    assertThat(WindowsArguments.of(List.of("C:\\a b\\npm.CMD", "i", "x@^1", "\"&y", ""), false))
        .endsWith("/s", "/c", "\"\"C:\\a b\\npm.CMD\" i \"x@^1\" \"\"\"&y\" \"\"\"");
  }

  @ParameterizedTest
  @ValueSource(strings = {"%PATH%", "a\nb"})
  void refusesWhatNoQuoteHidesFromABatchFile(String argument) {
    assertThatThrownBy(() -> WindowsArguments.of(List.of("C:\\npm.cmd", argument), false))
        .isInstanceOfSatisfying(
            SystemError.class, error -> assertThat(error.code()).isEqualTo("EINVAL"));
  }
}
