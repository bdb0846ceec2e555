package dev.pluginhost.plugin.js;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.pluginhost.plugin.PluginSource;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Nothing is loaded here, so no worker starts. */
class DiscoveryTest {
  private JsHost host;
  private JsProject project;

  @BeforeEach
  void open(@TempDir Path home) throws IOException {
    host = new JsHost(home, Map.of());
    project = host.newProject();
  }

  @AfterEach
  void close() {
    host.close();
  }

  private List<PluginSource> discover() {
    return host.injector.getInstance(JsPluginLoader.class).discover(project.config());
  }

  @Test
  void findsWhatEitherVersionOfOpenCodeWould() throws IOException {
    for (String name :
        List.of(
            "plugin/a.js",
            "plugins/b.ts",
            "plugins/.dot.js",
            "plugins/c/index.ts",
            "plugins/d/package.json",
            "plugins/e/server.js",
            "tool/f.js",
            "tools/g.ts",
            "plugins/no.mjs",
            "plugins/no.tsx",
            "plugins/no.d.ts",
            "plugins/no/notes.md",
            "plugins/no.jar",
            "tools/no/index.ts")) {
      project.write(name, "{}");
    }
    assertThat(discover())
        .extracting(PluginSource::id)
        .containsExactlyInAnyOrder("a", "b", ".dot", "c", "d", "e", "f", "g");
  }

  @Test
  void neverLoadsTheHostsOwnBridge() throws IOException {
    project.write("plugins/bridge.js", "// plugin-host bridge 0.1\nexport default {}");
    project.write("plugins/folder/index.js", "// plugin-host bridge\n");
    project.configure("./plugins/bridge.js", "{}");
    assertThat(discover()).isEmpty();
  }

  @Test
  void readsEveryKindOfEntry() {
    Path spaced = project.directory.resolve("my plugins/x.ts");
    project.configure("../local.js", "{}").configure("~/home", "{}").configure("-off", "{}");
    project.configure(spaced.toUri().toString(), "{}").configure("./java.jar", "{}");
    project.configure("@scope/name@1", "{}").configure("@scope/name@2", "{}");
    project.configure("git+https://user:secret@example.com/team/repo.git#v1", "{}");
    assertThat(discover())
        .extracting(PluginSource::id, source -> source.origin().location())
        .containsExactlyInAnyOrder(
            tuple("local", project.directory.resolve("local.js").toString()),
            tuple("home", host.home.resolve("home").toString()),
            tuple("x", spaced.toString()),
            tuple("@scope/name", "@scope/name@2"),
            tuple("repo", "git+https://example.com/team/repo.git#v1"));
  }
}
