package dev.pluginhost.cli.plugins;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.inject.multibindings.Multibinder;
import dev.pluginhost.api.BeforeHook;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.plugin.Failures;
import dev.pluginhost.plugin.HostedPlugin;
import dev.pluginhost.plugin.PluginLoader;
import dev.pluginhost.plugin.PluginSource;
import dev.pluginhost.plugin.ProgramSource;
import dev.pluginhost.testing.RecordedLog;
import dev.pluginhost.testing.TestFiles;
import dev.pluginhost.testing.World;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PluginCommandTest {
  @RegisterExtension final World world = new World();

  @Test
  void listShowsStatesFaultsAndHooksWithoutEffect() {
    world.write("plugins/broken.jar", "not a jar");
    HostedPlugin chatty =
        new HostedPlugin() {
          @Override
          public List<String> hooksWithoutEffect() {
            return List.of("chat.params");
          }
        };
    List<PluginSource> sources =
        List.of(
            new ProgramSource("chatty", PluginSource.PROGRAM_RANK, Json.object(), () -> chatty));
    world
        .start(
            binder ->
                Multibinder.newSetBinder(binder, PluginLoader.class)
                    .addBinding()
                    .toInstance(config -> sources))
        .api("/api/plugin?wait=true");

    assertThat(world.run("plugin", "list").out())
        .containsPattern("chatty +java +active +0")
        .containsPattern("broken +java +failed +0 +.*broken.jar")
        .contains(
            "broken: broken.jar is damaged",
            "chatty: these hooks have no effect here: chat.params");
    assertThat(world.run("plugin", "list", "--json").json().at("/data/1/state/status").asText())
        .isEqualTo("failed");
  }

  @Test
  void theStackOfAJavaPluginIsLoggedUnderItsName() {
    RecordedLog log = world.closeLater(new RecordedLog(Failures.class));
    world.configure(world.remote("a"));
    HostedPlugin guard =
        new HostedPlugin() {
          @Override
          public List<BeforeHook> beforeHooks() {
            return List.of(
                call -> {
                  throw new IllegalStateException("\u001b[31mno rules\u001b[0m");
                });
          }
        };
    List<PluginSource> sources =
        List.of(new ProgramSource("guard", PluginSource.PROGRAM_RANK, Json.object(), () -> guard));
    world.start(
        binder ->
            Multibinder.newSetBinder(binder, PluginLoader.class)
                .addBinding()
                .toInstance(config -> sources));

    assertThat(world.run("call", "a_echo", "--json").out())
        .contains("no rules")
        .doesNotContain("[0m");
    assertThat(log.text()).contains("[guard] Its hook for a_echo", "at " + getClass().getName());
  }

  @Test
  void newNeverOverwrites() {
    assertThat(world.run("plugin", "new", "--ts", "mine").exitCode()).isZero();
    Path source = TestFiles.write(world.project.resolve("mine/index.ts"), "edited");

    World.Ran again = world.run("plugin", "new", "--ts", "mine");

    assertThat(again.exitCode()).isOne();
    assertThat(again.err()).contains("exists already");
    assertThat(source).hasContent("edited");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "--java ../up",
        "--java 1st",
        "--ts Name",
        "--ts a--b",
        "--java --ts a",
        "a",
        "--java"
      })
  void newRefusesABadNameOrLanguage(String arguments) {
    World.Ran ran = world.run(("plugin new " + arguments).split(" "));

    assertThat(ran.exitCode()).isEqualTo(2);
    assertThat(world.project).isEmptyDirectory();
  }
}
