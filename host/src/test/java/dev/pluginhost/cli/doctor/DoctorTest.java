package dev.pluginhost.cli.doctor;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.testing.TestFiles;
import dev.pluginhost.testing.World;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class DoctorTest {
  @RegisterExtension final World world = new World();

  @Test
  void namesTheSlipThatKeepsAServerFromStarting() {
    ObjectNode mcp =
        TestFiles.json(
            """
            {'joined': {'command': ['no-such-program -y server']},
             'tilde': {'command': ['~/bin/server']},
             'dollar': {'command': ['${HOME}/bin/server']},
             'spaced': {'command': ['/no such/folder/server']}}
            """);
    mcp.set("seconds", world.local("seconds").entry().put("timeout", 1));
    ObjectNode plain = world.remote("plain").entry().put("timeout", 1000);
    mcp.set("plain", plain.put("url", plain.path("url").asText().replace("http:", "https:")));
    world.configure(TestFiles.json("{}").<ObjectNode>set("mcp", mcp));

    Map<String, String> found = faultyCheckup();

    assertThat(found.get("server joined")).contains("opencode.json:", "[\"no-such-program\", …]");
    assertThat(found.get("server tilde")).contains("~, which is not expanded; write {env:");
    assertThat(found.get("server dollar")).contains("write {env:HOME}");
    assertThat(found.get("server spaced")).contains("Install the program");
    assertThat(found.get("server seconds")).contains("milliseconds", "write 1000");
    assertThat(found.get("server plain")).contains("speaks plain HTTP", "Write http://");
    assertThat(found.get("config")).doesNotContain("warning");
  }

  @Test
  void failsGuardsThatDoNothing() {
    ObjectNode config = World.configOf(world.local("git"));
    config.withObject("/mcp").set("off", TestFiles.json("{'command': ['x'], 'enabled': false}"));
    config.set(
        "permission",
        TestFiles.json(
            """
            {'git_ehco': 'deny', 'mcp__git__pid': 'ask', 'git': 'deny', 'git_remove_*': 'deny',
             'git_big': {'huge': 'deny'}, 'bash': {'rm *': 'deny', '*': 'allow'}, 'elsewhere_*': 'deny',
             'git_echo': 'deny', 'greet': 'ask', 'off_*': 'deny', 'edit': 'deny', 'nothing': 'allow'}
            """));
    world.configure(config);
    world.write(
        "plugins/one.js",
        "export default () => ({'tool.execute.befor'() {}, beforeToolCall() {}, 'session.idle'() {}})");
    world.write(
        "plugins/two.js",
        "export default {id: 'two', setup: (ctx) => ctx.tool.hook('tool.execute.after', () => {})}");
    world.write(
        "plugins/fine.js",
        "export default () => ({'chat.params'() {}, tool: {greet: {execute: () => 'hi'}}})");

    Map<String, String> found = faultyCheckup();

    assertThat(found.get("plugin one"))
        .contains(
            "fault \"tool.execute.befor\" never runs",
            "fault \"beforeToolCall\"",
            "Did you mean \"tool.execute.before\"?",
            "warning \"session.idle\"")
        .doesNotContain("active");
    assertThat(found.get("plugin two")).contains("Did you mean \"tool.execute.after\"?");
    assertThat(found.get("plugin fine")).startsWith("ok active on graaljs").hasLineCount(1);
    assertThat(found.get("rule \"git_ehco\"")).contains("fault", "opencode.json:", "\"git_echo\"?");
    assertThat(found.get("rule \"mcp__git__pid\"")).contains("fault \"ask\"", "\"git_pid\"?");
    assertThat(found.get("rule \"git\"")).contains("\"git_*\"?");
    assertThat(found.get("rule \"git_remove_*\"")).contains("fault", "matches no tool");
    assertThat(found.get("rule \"git_big\"")).contains("fault", "no resource for \"huge\"");
    assertThat(found.get("rule \"bash\"")).contains("fault", "put the broad one first");
    assertThat(found.get("rule \"elsewhere_*\"")).startsWith("warning");
    assertThat(found.keySet()).filteredOn(subject -> subject.startsWith("rule")).hasSize(7);
  }

  /** By subject, each verdict with its detail and remedy. */
  private Map<String, String> faultyCheckup() {
    World.Ran ran = world.run("doctor", "--json");
    assertThat(ran.exitCode()).as(ran.err()).isOne();
    return ran.json()
        .path("data")
        .valueStream()
        .collect(
            toMap(
                finding -> finding.path("subject").asText(),
                finding ->
                    String.join(
                        " ",
                        finding.path("verdict").asText(),
                        finding.path("detail").asText(),
                        finding.path("remedy").asText()),
                (first, second) -> first + "\n" + second));
  }
}
