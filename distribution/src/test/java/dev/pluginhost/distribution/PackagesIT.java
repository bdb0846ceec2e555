package dev.pluginhost.distribution;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ObjectArrays;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.platform.EngineJar;
import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.cli.client.Image;
import dev.pluginhost.upstream.process.Programs;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Uses the packages as someone would who has Node and no Java. */
@Tag("needs-node")
@Tag("slow")
@EnabledOnOs(OS.LINUX)
@Timeout(300)
final class PackagesIT {
  private static final String VERSION = "1.2.3";
  private static final String GREETING =
      """
      {"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18"}}
      {"jsonrpc":"2.0","id":2,"method":"tools/list"}
      """;

  @TempDir private static Path release;
  private static Jdk jdk;

  @TempDir private Path home;

  @BeforeAll
  static void pack() throws Exception {
    Path root = Path.of(System.getProperty("project.root"));
    Files.copy(root.resolve("host/target/plugin-host.jar"), release.resolve(Image.JAR));
    Files.copy(root.resolve("LICENSE"), release.resolve("LICENSE"));
    Files.writeString(release.resolve("THIRD-PARTY.txt"), "");
    jdk = Jdk.at(Path.of(System.getProperty("jdks")));
    Packager.main(new String[] {VERSION, release.toString(), jdk.home().toString()});

    Path node = Files.createDirectory(release.resolve("bin")).resolve("node");
    Files.createSymbolicLink(node, program("node"));
  }

  @Test
  void theNpmPackageRunsTheDemoAndInstallsACopyThatOutlivesIt() throws Exception {
    Path packages = npmInstall(front(), forPlatform());
    String launcher = packages.resolve(".bin/plugin-host").toString();

    assertThat(succeeds("", launcher, "demo")).contains("The next call succeeded");
    assertThat(run("", launcher, "no-such-command").exitCode()).isEqualTo(2);
    assertUsesItsClassArchive(launcher);
    succeeds("", launcher, "install", "cursor");
    MoreFiles.deleteRecursively(packages, RecursiveDeleteOption.ALLOW_INSECURE);

    JsonNode entry =
        Json.parse(Files.readAllBytes(home.resolve(".cursor/mcp.json")))
            .at("/mcpServers/plugin-host");
    String java = entry.path("command").asText();
    String program = entry.at("/args/0").asText();
    try {
      assertThat(succeeds(GREETING, java, program, "attach")).contains("host_status");
      assertUsesItsClassArchive(java, program);
      assertAPluginCanAskWhoTheUserIs(java, program);
    } finally {
      run("", java, program, "stop");
    }
  }

  @Test
  void theFrontPackageAloneSaysWhatIsMissing() throws Exception {
    Ended ended = run("", npmInstall(front()).resolve(".bin/plugin-host").toString(), "demo");

    assertThat(ended.exitCode()).isEqualTo(1);
    assertThat(ended.output()).contains("@pluginhost/cli-" + jdk.platform() + " is missing");
  }

  @Test
  void theArchiveRunsFromAnyFolderThroughALink() throws Exception {
    String name = "plugin-host-" + VERSION + "-" + jdk.platform();
    Path folder = Files.createDirectory(home.resolve("my programs"));
    Path archive = release.resolve(name + ".tar.gz");
    ProcessBuilder tar = new ProcessBuilder("tar", "xzf", archive.toString());
    assertThat(tar.directory(folder.toFile()).inheritIO().start().waitFor()).isZero();

    Path near = Files.createSymbolicLink(folder.resolve("near"), Path.of(name, "plugin-host"));
    Path link = Files.createSymbolicLink(home.resolve("link"), near);

    // Before 12.3, that of macOS has no -f.
    Path readlink = Files.createDirectory(home.resolve("bsd")).resolve("readlink");
    Files.writeString(
        readlink, "#!/bin/sh\n[ $# = 1 ] && exec " + program("readlink") + " \"$1\"\n");
    assertThat(readlink.toFile().setExecutable(true)).isTrue();

    assertUsesItsClassArchive("/usr/bin/env", "PATH=" + readlink.getParent(), link.toString());
    String launcher = folder.resolve(name).resolve("plugin-host").toString();
    assertAPluginCanAskWhoTheUserIs(launcher);

    Path engine = EngineJar.beside(folder.resolve(name).resolve(Image.JAR));
    Files.delete(engine);
    assertThat(run("", launcher, "plugin", "list").output()).contains(engine + " is missing");
  }

  private void assertUsesItsClassArchive(String... launcher) throws Exception {
    Path log = home.resolve("classes.log");
    List<String> command =
        new ArrayList<>(List.of("/usr/bin/env", "_JAVA_OPTIONS=-Xlog:class+load:file=" + log));
    command.addAll(List.of(launcher));
    command.add("--version");

    assertThat(succeeds("", command.toArray(String[]::new))).contains("plugin-host ");
    assertThat(Files.readAllLines(log))
        .filteredOn(line -> line.contains("dev.pluginhost.cli.Main "))
        .singleElement()
        .asString()
        .contains(jdk.feature() >= 21 ? "shared objects file" : Image.JAR);
  }

  /** That takes a module which the host itself does not use. */
  private void assertAPluginCanAskWhoTheUserIs(String... launcher) throws Exception {
    Path plugins = Files.createDirectories(home.resolve(".config/opencode/plugins"));
    Files.writeString(
        plugins.resolve("who.js"),
        """
        export const Who = async () => ({
          tool: { who: { description: 'Who', args: {}, execute: async () => `uid ${process.getuid()}` } },
        });
        """);

    assertThat(
            succeeds("", ObjectArrays.concat(launcher, new String[] {"call", "who"}, String.class)))
        .contains("uid " + Files.getAttribute(home, "unix:uid"));
  }

  private static Path front() {
    return release.resolve("pluginhost-cli-" + VERSION + ".tgz");
  }

  private static Path forPlatform() {
    return release.resolve("pluginhost-cli-" + jdk.platform() + "-" + VERSION + ".tgz");
  }

  private Path npmInstall(Path... tarballs) throws Exception {
    List<String> command = new ArrayList<>(List.of(program("npm").toString(), "install"));
    command.addAll(List.of("--offline", "--no-audit", "--prefix", home.toString()));
    List.of(tarballs).forEach(tarball -> command.add(tarball.toString()));
    succeeds("", command.toArray(String[]::new));
    return home.resolve("node_modules");
  }

  private static Path program(String name) throws IOException {
    return Programs.find(name, new Environment(System.getenv(), release, Environment.Os.current()))
        .orElseThrow()
        .toRealPath();
  }

  private record Ended(int exitCode, String output) {}

  private String succeeds(String input, String... command) throws Exception {
    Ended ended = run(input, command);
    assertThat(ended.exitCode()).as(ended.output()).isZero();
    return ended.output();
  }

  private Ended run(String input, String... command) throws Exception {
    ProcessBuilder builder = new ProcessBuilder(command).directory(home.toFile());
    builder.environment().clear();
    builder
        .environment()
        .putAll(Map.of("HOME", home.toString(), "PATH", release + "/bin", "LANG", "C.UTF-8"));
    Process process = builder.redirectErrorStream(true).start();
    try (OutputStream in = process.getOutputStream()) {
      in.write(input.getBytes(UTF_8));
    }
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    return new Ended(process.waitFor(), output);
  }
}
