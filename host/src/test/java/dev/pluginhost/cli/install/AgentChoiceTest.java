package dev.pluginhost.cli.install;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pluginhost.testing.AgentWorlds;
import dev.pluginhost.testing.TestFiles;
import dev.pluginhost.testing.World;
import java.io.StringWriter;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class AgentChoiceTest {
  @RegisterExtension final World world = AgentWorlds.create();
  private final StringWriter printed = new StringWriter();

  @Test
  void eachAgentOnTheMachineIsOffered() {
    world.variables.put("PATH", "");
    TestFiles.delete(world.configFolder);
    assertThatThrownBy(this::choose).hasMessageContaining("No agent was found");
    List.of(".claude", ".codex", ".gemini")
        .forEach(name -> TestFiles.folder(world.home.resolve(name)));

    assertThat(choose("", "what?", " No", "y")).containsExactly(Agent.CLAUDE, Agent.GEMINI);
    assertThat(printed.toString()).contains("Found Claude Code, Codex, Gemini CLI.");
    assertThatThrownBy(() -> choose("y"))
        .hasMessageContainingAll("nothing was changed", "claude, codex, gemini");
  }

  private List<Agent> choose(String... typed) {
    Queue<String> answers = new ArrayDeque<>(List.of(typed));
    return AgentChoice.ask(Setups.shell(world, printed), () -> Optional.ofNullable(answers.poll()));
  }
}
