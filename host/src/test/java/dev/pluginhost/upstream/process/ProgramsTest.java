package dev.pluginhost.upstream.process;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.testing.TestFiles;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class ProgramsTest {
  @TempDir Path folder;

  @Test
  void onWindowsNpxIsItsBatchFileAndArgumentsStayText() throws IOException {
    TestFiles.write(folder.resolve("my node/npx"), "#!/bin/sh");
    Path batch = TestFiles.write(folder.resolve("my node/npx.cmd"), "");

    assertThat(
            Programs.commandLine(
                List.of("npx", "a b", "x&del %TEMP%", "say \"hi\"", "dir\\"), windows()))
        .containsExactly(
            "C:\\Windows\\System32\\cmd.exe",
            "/d",
            "/v:off",
            "/s",
            "/c",
            "\"\""
                + batch
                + "\" ^\"a^ b^\" ^\"x^&del^ ^%TEMP^%^\" ^\"say^ ^\"^\"hi^\"^\"^\" ^\"dir\\\\^\"\"");
    assertThatThrownBy(() -> Programs.commandLine(List.of("npx", "a\nb"), windows()))
        .hasMessageContaining("line break");
  }

  @Test
  void onWindowsAnExecutableIsRunDirectly() throws IOException {
    Path program = TestFiles.write(folder.resolve("my node/node.exe"), "");

    assertThat(Programs.commandLine(List.of("node", "a b", "{\"k\":1}"), windows()))
        .containsExactly(program.toString(), "a b", "\"{\\\"k\\\":1}\"");
  }

  /** Like an app execution alias, a socket's entry is neither a file, a folder nor a link. */
  @Test
  @EnabledOnOs(value = OS.LINUX, disabledReason = "A socket's path is short elsewhere")
  void onWindowsAnAliasFromTheStoreIsAProgramButABrokenLinkIsNot() throws IOException {
    Path alias = TestFiles.folder(folder.resolve("my node")).resolve("python.exe");
    try (ServerSocketChannel socket = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
      socket.bind(UnixDomainSocketAddress.of(alias));
    }
    Files.createSymbolicLink(alias.resolveSibling("ruby.exe"), folder.resolve("gone"));
    TestFiles.folder(alias.resolveSibling("perl.exe"));

    assertThat(Programs.find("python", windows())).contains(alias);
    assertThat(Programs.find("ruby", windows())).isEmpty();
    assertThat(Programs.find("perl", windows())).isEmpty();
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void theEntrysOwnPathCountsAndAMissingProgramIsNamed() throws IOException {
    Path program = TestFiles.write(folder.resolve("bin/tool"), "");
    Environment environment =
        new Environment(
            Map.of("PATH", "/no/such:" + program.getParent()), folder, Environment.Os.LINUX);
    assertThatThrownBy(() -> Programs.commandLine(List.of("tool"), environment))
        .hasMessageContaining("\"tool\" was not found, or is not executable");

    assertThat(program.toFile().setExecutable(true)).isTrue();
    assertThat(Programs.find("tool", environment)).contains(program);
    assertThat(Programs.find("bin/tool", environment)).contains(program);
  }

  private Environment windows() {
    return new Environment(
        Map.of("Path", "missing;\"" + folder.resolve("my node") + "\""),
        folder,
        Environment.Os.WINDOWS);
  }
}
