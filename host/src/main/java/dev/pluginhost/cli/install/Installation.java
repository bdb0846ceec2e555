package dev.pluginhost.cli.install;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.json.PlainJson;
import dev.pluginhost.base.platform.EngineJar;
import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.base.platform.HostIdentity;
import dev.pluginhost.base.platform.PrivateFiles;
import dev.pluginhost.base.platform.Text;
import dev.pluginhost.base.platform.VersionedFile;
import dev.pluginhost.cli.client.Image;
import dev.pluginhost.cli.client.Program;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/**
 * The copy of the program that agents run, so that the jar it came from may move. Each build has a
 * folder of its own, since a running JVM must keep its jar.
 */
final class Installation {
  private static final Pattern BRIDGE_MODULE =
      Pattern.compile("dev/pluginhost/bridge/(\\w+\\.mjs)");

  private final Environment environment;
  private final Path folder;
  private final VersionedFile record;

  Installation(Environment environment) {
    this.environment = environment;
    folder = Program.folder(environment);
    record = new VersionedFile(folder.resolve("installed.json"), 1);
  }

  /** Makes {@code jar} the installed build, which these files now refer to. Returns the copy. */
  Path install(Path jar, Collection<Path> users, Relay relay) throws IOException {
    ObjectNode before = read();
    String build = copy(jar);
    Path installed = folder.resolve(build).resolve(Image.JAR);
    Optional<Image> image = Program.ownImage();
    if (image.isPresent()) {
      new InstalledRuntime(environment).install(image.get().runtime());
      ClassArchive.copy(image.get(), installed);
    }
    PrivateFiles.write(Program.argumentFile(environment), argumentFile(installed));
    relay.write(build);
    Set<Path> allUsers = usersIn(before);
    allUsers.addAll(users);
    // The build before this one may still be finishing a call.
    String last = before.path("build").asText();
    String previous = last.equals(build) ? before.path("previous").asText() : last;
    record.write(
        Json.object()
            .put("build", build)
            .put("previous", previous)
            .put("java", Program.installed(environment).java().toString())
            .set("users", toJson(allUsers)));
    try (Stream<Path> entries = Files.list(folder)) {
      entries
          .filter(Files::isDirectory)
          .filter(entry -> !entry.equals(Program.runtimes(environment)))
          .filter(entry -> !List.of(build, previous).contains(entry.getFileName().toString()))
          .forEach(Installation::delete);
    }
    return installed.toRealPath();
  }

  /** Notes that these files no longer refer to the program, and returns those that do. */
  List<Path> usersWithout(Collection<Path> users) throws IOException {
    ObjectNode state = read();
    Set<Path> remaining = usersIn(state);
    if (remaining.removeIf(file -> users.contains(file) || Files.notExists(file))) {
      record.write(state.set("users", toJson(remaining)));
    }
    return List.copyOf(remaining);
  }

  /** Whether {@code install} has written this file, and no {@code uninstall} has followed. */
  boolean isUsedBy(Path file) throws IOException {
    return usersIn(read()).contains(file);
  }

  /** The Java with which OpenCode's bridge starts the program. */
  String java() throws IOException {
    return read().path("java").asText();
  }

  /** Says whether all of it is gone. Windows keeps a jar that is running. */
  boolean remove() {
    return delete(folder);
  }

  Path folder() {
    return folder;
  }

  private ObjectNode read() throws IOException {
    try {
      return record.read().orElseGet(Json::object);
    } catch (IOException e) {
      throw new IOException(Text.of(e) + ". Delete that file, and install again", e);
    }
  }

  /** The jar is moved into place last, so a folder that has it is whole. */
  private String copy(Path jar) throws IOException {
    try (ZipFile zip = new ZipFile(jar.toFile())) {
      Hasher contents = Hashing.sha256().newHasher();
      zip.stream()
          .forEach(entry -> contents.putString(entry.getName(), UTF_8).putLong(entry.getCrc()));
      String build = HostIdentity.VERSION + "-" + contents.hash().toString().substring(0, 12);
      Path target = PrivateFiles.createDirectories(folder.resolve(build));
      for (ZipEntry entry : Collections.list(zip.entries())) {
        Matcher module = BRIDGE_MODULE.matcher(entry.getName());
        if (module.matches() && !Files.exists(target.resolve(module.group(1)))) {
          PrivateFiles.write(
              target.resolve(module.group(1)), zip.getInputStream(entry).readAllBytes());
        }
      }
      PrivateFiles.createIfAbsent(target.resolve(ClassArchive.OPTIONS), new byte[0]);
      if (!Files.exists(target.resolve(Image.JAR))) {
        EngineJar.copyWith(jar, target.resolve(Image.JAR));
      }
      return build;
    }
  }

  /** Within quotes, a backslash escapes. */
  private static byte[] argumentFile(Path jar) throws IOException {
    return forLauncher(
        Stream.concat(
                Stream.of("-XX:VMOptionsFile=" + jar.resolveSibling(ClassArchive.OPTIONS)),
                Program.argumentsFor(jar).stream())
            .map(argument -> '"' + argument.replace("\\", "\\\\").replace("\"", "\\\"") + "\"\n")
            .collect(joining()));
  }

  /** The JVM reads its files of options in the system's encoding. */
  static byte[] forLauncher(String text) throws IOException {
    Charset system = Charset.forName(System.getProperty("sun.jnu.encoding", "UTF-8"));
    if (!system.newEncoder().canEncode(text)) {
      throw new IOException(
          "Java cannot start a program from a folder whose name is outside this system's encoding, %s. Set XDG_DATA_HOME to another folder"
              .formatted(system));
    }
    return text.getBytes(system);
  }

  /** As paths, which on Windows are equal in any case. */
  private static Set<Path> usersIn(ObjectNode state) {
    return state
        .path("users")
        .valueStream()
        .map(user -> Path.of(user.asText()))
        .collect(Collectors.toCollection(TreeSet::new));
  }

  private static JsonNode toJson(Set<Path> users) {
    return PlainJson.tree(users.stream().map(Path::toString).toList());
  }

  static boolean delete(Path tree) {
    try {
      MoreFiles.deleteRecursively(tree, RecursiveDeleteOption.ALLOW_INSECURE);
      return true;
    } catch (IOException inUseOrGone) {
      return !Files.exists(tree);
    }
  }
}
