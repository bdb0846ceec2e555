package dev.pluginhost.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.testing.TestFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;

class ConfigSourcesTest extends ConfigTestBase {
  @Test
  void eachSourceOutranksThoseBeforeIt() throws Exception {
    List<Consumer<String>> sources =
        List.of(
            json -> write(world.configFolder.resolve("config.json"), json),
            this::global,
            json -> write(world.configFolder.resolve("opencode.jsonc"), json),
            json ->
                world.variables.put(
                    "OPENCODE_CONFIG", write(world.root.resolve("named.json"), json).toString()),
            json -> write(world.root.resolve("opencode.json"), json),
            this::inProject,
            json -> write(world.home.resolve(".opencode/opencode.json"), json),
            json -> write(world.root.resolve(".opencode/opencode.json"), json),
            json -> write(world.project.resolve(".opencode/opencode.jsonc"), json),
            json ->
                world.variables.put(
                    "OPENCODE_CONFIG_DIR",
                    write(world.root.resolve("extra/opencode.json"), json).getParent().toString()),
            json -> world.variables.put("OPENCODE_CONFIG_CONTENT", json.replace('\'', '"')),
            json -> write(world.root.resolve("managed/opencode.json"), json));

    for (int i = 0; i < sources.size(); i++) {
      sources
          .get(i)
          .accept(
              "{'mcp': {'a': {'type': 'local', 'command': ['x'], 'environment': {'TOP': '%d', 'FROM_%d': 'y'}}}}"
                  .formatted(i, i));
      assertThat(local("a").environment()).containsEntry("TOP", Integer.toString(i));
    }
    assertThat(local("a").environment().keySet())
        .filteredOn(name -> name.startsWith("FROM_"))
        .hasSameSizeAs(sources);
  }

  @Test
  void theSwitchOrALackOfTrustLeavesTheProjectsFilesAndPluginsOut() throws Exception {
    global("{'mcp': {'mine': {'command': ['x']}}}");
    inProject("{'mcp': {'theirs': {'command': ['x']}}}");
    ProjectConfig untrusted =
        new ConfigFiles(world.environment(), secrets, world.project, false).load();
    assertThat(load().plugins().folders()).contains(world.project.resolve(".opencode"));
    world.variables.put("OPENCODE_DISABLE_PROJECT_CONFIG", "1");

    for (ProjectConfig config : List.of(untrusted, load())) {
      assertThat(config.servers(List.of()).all())
          .extracting(ServerConfig::name)
          .containsExactly("mine");
      assertThat(config.plugins().folders())
          .containsExactly(world.configFolder, world.home.resolve(".opencode"));
    }
  }

  @Test
  void eachSystemHasItsOwnHomeAndManagedPlaces() {
    Map<String, String> variables =
        Map.of("HOME", "/unix", "UserProfile", "/windows", "PROGRAMDATA", "/data");

    assertThat(places(variables, Environment.Os.LINUX))
        .contains("/unix/.config/opencode/opencode.json", "/etc/opencode/opencode.json");
    assertThat(places(variables, Environment.Os.WINDOWS))
        .contains("/windows/.config/opencode/opencode.json", "/data/opencode/opencode.json");
    assertThat(places(variables, Environment.Os.MAC))
        .contains(
            "/Library/Application Support/opencode/opencode.json",
            "/Library/Managed Preferences/ai.opencode.managed.plist");
    assertThat(places(Map.of("XDG_CONFIG_HOME", "/xdg"), Environment.Os.LINUX))
        .contains("/xdg/opencode/opencode.json");
  }

  @Test
  void theUsersManagedPreferencesCountWhateverTheVariablesSay() {
    assertThat(places(Map.of("HOME", "/unix", "USER", "another"), Environment.Os.MAC))
        .contains(
            "/Library/Managed Preferences/%s/ai.opencode.managed.plist"
                .formatted(System.getProperty("user.name")));
  }

  @Test
  void aVariableThatIsNoPathIsNamed() {
    world.variables.put("OPENCODE_CONFIG_DIR", "\"\0\"");

    assertThatThrownBy(this::load)
        .isInstanceOf(ConfigException.class)
        .hasMessageContaining("OPENCODE_CONFIG_DIR is not a path");
  }

  @Test
  @DisabledOnOs(value = OS.WINDOWS, disabledReason = "Making a link takes a privilege")
  void theHomeFoldersOwnConfigIsNotCalledWithheldWhenHomeIsALink() throws Exception {
    write(world.home.resolve(".opencode/opencode.json"), "{}");
    Path link = Files.createSymbolicLink(world.root.resolve("link"), world.home);
    world.variables.put("HOME", link.toString());

    assertThat(new Withheld(world.environment(), world.home.resolve("work")).warning()).isEmpty();
  }

  @Test
  void pluginListsAddUpInEverySpelling() throws Exception {
    global("{'plugin': ['one', ['two', {'a': 1}]]}");
    inProject("{'plugins': [{'package': './three', 'options': {'b': 2}}, '-one', 7]}");

    assertThat(load().plugins().entries())
        .containsExactly(
            new PluginEntry("one", Json.object(), world.configFolder),
            new PluginEntry("two", TestFiles.json("{'a': 1}"), world.configFolder),
            new PluginEntry("./three", TestFiles.json("{'b': 2}"), world.project),
            new PluginEntry("-one", Json.object(), world.project));
    assertThat(load().warnings()).singleElement().asString().contains("\"plugins\" is ignored");
  }

  @Test
  void policiesGoByAuthorityAndOddOnesAreNamed() throws Exception {
    String policy = "{'policies': [{'action': '%s', 'resource': '%s', 'effect': 'deny'}]}";
    world.variables.put("OPENCODE_CONFIG_DIR", world.root.resolve("extra").toString());
    write(world.root.resolve("managed/opencode.json"), policy.formatted("mcp.use", "managed"));
    write(world.root.resolve("extra/opencode.json"), policy.formatted("mcp.use", "extra"));
    write(world.root.resolve("opencode.json"), policy.formatted("provider.use", "not ours"));
    global(policy.formatted("mcp.use", "global"));
    inProject(policy.formatted("tool.use", "project"));

    assertThat(load().policies())
        .extracting(Policy::resource)
        .containsExactly("project", "global", "extra", "managed");
    assertThat(load().warnings()).singleElement().asString().contains("write \"project:*\"");

    inProject("{'policies': {'mcp.use': 'deny'}}");
    assertThatThrownBy(this::load).hasMessageContaining("\"policies\" must be an array");
  }

  private static List<String> places(Map<String, String> variables, Environment.Os os) {
    Path root = Path.of("/");
    return new ConfigSources(new Environment(variables, root, os), root, false)
        .all().stream()
            .flatMap(source -> Layer.fileOf(source).stream())
            .map(path -> path.toString().replace('\\', '/'))
            .toList();
  }
}
