package dev.pluginhost.project.catalogue;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pluginhost.base.json.Json;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;

class ToolNamesTest {
  @Provide
  Arbitrary<Set<ToolId>> tools() {
    Arbitrary<String> name =
        Arbitraries.of("a", "b", "_", ".", "/", " ", "é", "🙂", "long".repeat(9))
            .list()
            .ofMinSize(1)
            .ofMaxSize(3)
            .map(parts -> String.join("", parts));
    return Combinators.combine(Arbitraries.of(true, false, false), name, name)
        .as(ToolId::new)
        .set()
        .ofMaxSize(40);
  }

  @Property(seed = "4", tries = 300)
  void everyToolGetsASafeDistinctNameWhateverTheOrder(
      @ForAll("tools") Set<ToolId> tools, @ForAll Random random) {
    List<ToolId> shuffled = new ArrayList<>(tools);
    Collections.shuffle(shuffled, random);

    Map<String, ToolId> names = ToolNames.assign(tools, List.of());

    assertThat(names.values()).containsExactlyInAnyOrderElementsOf(tools);
    assertThat(names.keySet()).allMatch(name -> name.matches("[A-Za-z0-9_-]{1,64}"));
    assertThat(ToolNames.assign(shuffled, List.of())).containsExactlyEntriesOf(names);
    assertThat(names.keySet())
        .containsAll(
            tools.stream().map(ToolId::openCodeName).filter(name -> name.length() <= 64).toList());
  }

  @Test
  void aContestedNameGoesToAPluginAndThenToTheToolThatIsSpeltSo() {
    ToolId dotted = new ToolId(false, "my server", "read.file");
    ToolId plain = new ToolId(false, "my_server", "read_file");
    ToolId plugin = new ToolId(true, "p", "my_server_read_file");

    assertThat(ToolNames.assign(List.of(dotted, plain), List.of()))
        .containsEntry("my_server_read_file", plain);
    assertThat(ToolNames.assign(List.of(dotted, plain, plugin), List.of("p")))
        .containsEntry("my_server_read_file", plugin);
    assertThat(new ToolId(false, "s", "🙂").openCodeName()).isEqualTo("s___");
  }

  @Test
  void ofTwoPluginsTheLaterKeepsTheNameAndTheEarlierGetsAnother() {
    List<Route> routes =
        Stream.of("a", "c", "b")
            .map(
                plugin ->
                    new Route(
                        new ToolId(true, plugin, "grep"),
                        Json.object(),
                        call -> new CompletableFuture<>()))
            .toList();

    ToolTable table = ToolTable.prefixed(routes, id -> false);

    assertThat(table.listed()).hasSize(3);
    assertThat(table.find("grep").orElseThrow().id().owner()).isEqualTo("b");
  }
}
