package dev.pluginhost.released;

import static dev.pluginhost.testing.TestFiles.unchecked;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import com.google.common.io.Resources;
import dev.pluginhost.testing.Ports;
import dev.pluginhost.testing.ScriptedHttp;
import dev.pluginhost.testing.TestFiles;
import dev.pluginhost.testing.World;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.condition.OS;

/**
 * The home folder that release 0.1.0 left to {@code src/release/record-home.mjs}, moved into a
 * world. Only paths, ports and the {@link ReleasedKeys hashes of those} change on the way.
 */
final class ReleasedHome {
  static final String DIARY = ".config/opencode/plugins/diary.jar";
  static final String CACHE = ".cache/plugin-host/";
  static final String DATA = ".local/share/plugin-host/";
  static final String STATE = ".local/state/plugin-host/";

  private static final ObjectMapper JSON = new ObjectMapper();
  private static final Path RECORDING =
      unchecked(() -> Path.of(Resources.getResource("released/0.1.0").toURI()));

  /** What the release printed and answered meanwhile. */
  static final JsonNode OBSERVED = parse(TestFiles.read(RECORDING.resolve("observed.json")));

  private static final int RECORDED_HOST_PORT = 4747;
  private static final ReleasedKeys RECORDED =
      new ReleasedKeys(
          "/srv/ada",
          "/",
          List.of("/.opencode", "/srv/.opencode"),
          4811,
          OBSERVED.path("diaryStamp").asText());
  private static final Pattern RECORDED_PATH = Pattern.compile("/srv/ada/([\\w./-]+)");
  private static final Pattern WORD = Pattern.compile("\\w+");

  /** Where the remote server, its authorization server and the npm registry were. */
  final ScriptedHttp remote;

  /** Where the host last listened. */
  final int hostPort = Ports.reserve();

  final ReleasedKeys keys;

  private final Path home;
  private final Map<String, String> replacements = new HashMap<>();
  private final Set<String> replaced = new HashSet<>();

  ReleasedHome(World world) {
    home = world.home;
    remote = world.closeLater(new ScriptedHttp());
    Path recorded = RECORDING.resolve("home");
    // First, since a key depends on the copy's time and identity.
    copy(recorded.resolve(DIARY), path(DIARY));
    keys =
        new ReleasedKeys(
            home.toString(), File.separator, foldersAbove(), remote.port(), stampOf(path(DIARY)));
    Streams.forEachPair(RECORDED.all().stream(), keys.all().stream(), replacements::put);
    replacements.put(Integer.toString(RECORDED.remotePort()), Integer.toString(remote.port()));
    replacements.put(Integer.toString(RECORDED_HOST_PORT), Integer.toString(hostPort));

    for (Path file : TestFiles.under(recorded)) {
      String name =
          Streams.stream(recorded.relativize(file)).map(Path::toString).collect(joining("/"));
      if (!name.endsWith(".jar")) {
        TestFiles.write(path(rekey(name)), relocate(rekey(TestFiles.read(file))));
      } else if (!name.equals(DIARY)) {
        copy(file, path(rekey(name)));
      }
    }
    assertThat(replaced).as("the keys that the release wrote").isEqualTo(replacements.keySet());
  }

  /** Where a file of the recording, which was made on Linux, is on this system. */
  Path path(String recorded) {
    String applicationData =
        switch (OS.current()) {
          case WINDOWS -> "AppData/Roaming";
          case MAC -> "Library/Application Support";
          default -> ".config";
        };
    return home.resolve(recorded.replace(".config/Code", applicationData + "/Code"));
  }

  JsonNode json(String file) {
    return parse(TestFiles.read(path(file)));
  }

  static JsonNode parse(String json) {
    return unchecked(() -> JSON.readTree(json));
  }

  private String rekey(String text) {
    return WORD.matcher(text)
        .replaceAll(
            word -> {
              if (replacements.containsKey(word.group())) {
                replaced.add(word.group());
              }
              return replacements.getOrDefault(word.group(), word.group());
            });
  }

  /** Every format that holds a path doubles its backslashes. */
  private String relocate(String text) {
    return RECORDED_PATH
        .matcher(text)
        .replaceAll(
            found ->
                Matcher.quoteReplacement(path(found.group(1)).toString().replace("\\", "\\\\")));
  }

  private List<String> foldersAbove() {
    return Lists.reverse(
        Stream.iterate(home.getParent(), Objects::nonNull, Path::getParent)
            .map(folder -> folder.resolve(".opencode").toString())
            .toList());
  }

  private static void copy(Path from, Path to) {
    TestFiles.write(to, unchecked(() -> Files.readAllBytes(from)));
  }

  private static String stampOf(Path file) {
    BasicFileAttributes found =
        unchecked(() -> Files.readAttributes(file, BasicFileAttributes.class));
    return found.lastModifiedTime() + " " + found.size() + " " + found.fileKey();
  }
}
