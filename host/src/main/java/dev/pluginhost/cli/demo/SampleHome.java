package dev.pluginhost.cli.demo;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Maps;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.platform.Environment;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;

/** A throw-away home for the sample plugins. Nothing of the user's config is read there. */
public final class SampleHome implements AutoCloseable {
  private static final String JAVA_PLUGIN = "notes-server.jar";
  private static final String JS_PLUGIN = "register-server.js";

  private final Path folder = Files.createTempDirectory("plugin-host-demo").toRealPath();
  private final Environment environment;
  private final Path jar;

  public SampleHome(Environment users) throws IOException {
    Map<String, String> variables =
        new HashMap<>(
            Maps.filterKeys(users.variables(), name -> !name.matches("(XDG|OPENCODE)_.*")));
    Stream.of("HOME", "USERPROFILE", "OPENCODE_TEST_MANAGED_CONFIG_DIR")
        .forEach(name -> variables.put(name, folder.toString()));
    variables.put("OPENCODE_DISABLE_PROJECT_CONFIG", "1");
    environment = new Environment(variables, folder, users.os());
    jar = extract(JAVA_PLUGIN, environment.openCodeConfig());
  }

  public Environment environment() {
    return environment;
  }

  /** The config entry of a second copy of the Java sample's server. */
  public ObjectNode serverEntry() {
    ArrayNode command =
        Json.array()
            .add(Path.of(System.getProperty("java.home"), "bin", "java").toString())
            .add("-cp")
            .add(jar.toString())
            .add("dev.pluginhost.samples.notes.NotesServer")
            .add(folder.resolve("todo.txt").toString());
    return Json.object().set("command", command);
  }

  public void configure(ObjectNode config) throws IOException {
    Files.write(environment.openCodeConfig().resolve("opencode.json"), Json.bytes(config));
  }

  /** Installs the Java sample, and has the JavaScript sample register that second server. */
  void addPlugins() throws IOException {
    extract(JAVA_PLUGIN, environment.openCodeConfig().resolve("plugins"));
    extract(JS_PLUGIN, environment.openCodeConfig());
    ObjectNode config = Json.object();
    config
        .putArray("plugin")
        .addArray()
        .add("./" + JS_PLUGIN)
        .add(serverEntry().put("name", "todo"));
    configure(config);
  }

  @Override
  public void close() throws IOException {
    MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
  }

  private static Path extract(String sample, Path folder) throws IOException {
    try (InputStream in = requireNonNull(SampleHome.class.getResourceAsStream(sample), sample)) {
      return Files.write(Files.createDirectories(folder).resolve(sample), in.readAllBytes());
    }
  }
}
