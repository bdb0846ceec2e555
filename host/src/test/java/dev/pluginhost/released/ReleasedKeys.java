package dev.pluginhost.released;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.google.common.hash.Hashing;
import dev.pluginhost.testing.TestFiles;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * The hashes that release 0.1.0 derives from where a home folder is. They name users' files, so
 * nothing here may use or follow today's code.
 *
 * @param foldersAbove the {@code .opencode} of each folder above the home, from the root down
 * @param diaryStamp the time, size and identity of the plugin's jar
 */
record ReleasedKeys(
    String home, String separator, List<String> foldersAbove, int remotePort, String diaryStamp) {
  private static final JsonMapper SORTING =
      JsonMapper.builder().enable(SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS).build();

  /** In the same order for every home. */
  List<String> all() {
    String diary = path(ReleasedHome.DIARY);
    String tracker = "http://127.0.0.1:" + remotePort + "/mcp";
    return List.of(
        catalogue(List.of("notes-server"), path("shop"), "NOTES_PASSWORD", "correct-horse"),
        catalogue(tracker, path("shop"), "X-Team", "shop"),
        catalogue(List.of("notes-server", "--archive"), path("shop")),
        catalogue(List.of("notes-server", "--archive"), path("downloads")),
        catalogue(List.of("notes-server", "--archive"), path("blog")),
        scope("project", "shop"),
        scope("untrusted", "downloads"),
        scope("bridge", "blog"),
        savedPlugins("shop", projectFolders("shop"), "JAVA", "JAVASCRIPT"),
        savedPlugins("downloads", List.of(), "JAVA", "JAVASCRIPT"),
        savedPlugins("blog", projectFolders("blog"), "JAVA"),
        fingerprint(diary),
        knownGuard(diary),
        jarCopies(diary),
        storage(path(".config/opencode/plugins"), "diary"),
        trust(path("trusted")),
        login(tracker));
  }

  /** The command or URL, the directory, and the names and values of variables or headers. */
  private static String catalogue(Object... identity) {
    return digest(identity);
  }

  String scope(String kind, String directory) {
    return digest(kind + " " + path(directory));
  }

  private String savedPlugins(String directory, List<String> projectFolders, String... kinds) {
    List<String> identity =
        new ArrayList<>(List.of(path(directory), path(".config/opencode"), path(".opencode")));
    identity.addAll(projectFolders);
    identity.addAll(List.of(kinds));
    return digest(identity).substring(0, 32);
  }

  private List<String> projectFolders(String directory) {
    List<String> folders = new ArrayList<>(foldersAbove);
    folders.add(path(directory + "/.opencode"));
    return folders;
  }

  private String fingerprint(String jar) {
    return digest(Map.of("origin", jar, "options", Map.of(), "files", Map.of(jar, diaryStamp)));
  }

  private static String knownGuard(String location) {
    return digest(location).substring(0, 32);
  }

  private static String jarCopies(String location) {
    return digest(location).substring(0, 24);
  }

  private static String storage(String folder, String id) {
    return digest(List.of(folder, id)).substring(0, 16);
  }

  private static String trust(String directory) {
    return sha256(directory);
  }

  private static String login(String url) {
    return sha256(url).substring(0, 32);
  }

  private String path(String relative) {
    return home + separator + relative.replace("/", separator);
  }

  private static String digest(Object json) {
    return sha256(TestFiles.unchecked(() -> SORTING.writeValueAsString(json)));
  }

  private static String sha256(String text) {
    return Hashing.sha256().hashString(text, UTF_8).toString();
  }
}
