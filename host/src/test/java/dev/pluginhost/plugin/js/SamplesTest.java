package dev.pluginhost.plugin.js;

import static dev.pluginhost.plugin.js.JsProject.json;
import static dev.pluginhost.plugin.js.JsProject.textOf;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

@OnEachEngine
class SamplesTest {
  private static String sample(String name) {
    return Path.of(System.getProperty("project.root"), "sample-plugins/javascript", name)
        .toString();
  }

  @Test
  void registerServer(JsProject project) throws Exception {
    project.configure(sample("register-server.js"), "{'name': 'n', 'command': ['c']}").open();
    assertThat(project.contributions().servers().get(0).entries())
        .isEqualTo(json("{'n': {'type': 'local', 'command': ['c']}}"));
  }

  @Test
  void findTodos(JsProject project) throws Exception {
    project.write("hidden.txt", "TODO no");
    Files.writeString(project.directory.resolve("a.txt"), "one\n  // TODO two\n");
    project.configure(sample("find-todos.ts"), "{}").open();
    assertThat(project.text("find_todos")).isEqualTo("a.txt:2: // TODO two");
  }

  @Test
  void secretGuard(JsProject project) throws Exception {
    project.configure(sample("secret-guard"), "{}").open();
    assertThat(textOf(project.callServer("bash", "{'command': 'cat ./.env|wc'}")))
        .contains(".env holds secrets");
    assertThat(textOf(project.callServer("read", "{'path': '.env.example'}"))).startsWith("{");
    assertThat(project.text("blocked_calls").lines())
        .allMatch(line -> line.endsWith("shell named .env"))
        .isNotEmpty();
  }
}
