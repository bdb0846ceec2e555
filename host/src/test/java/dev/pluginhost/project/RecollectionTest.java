package dev.pluginhost.project;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ImmutableMap;
import dev.pluginhost.project.catalogue.CatalogueStore;
import dev.pluginhost.project.catalogue.ScopeMemory;
import dev.pluginhost.testing.World;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class RecollectionTest {
  @RegisterExtension final World world = new World();

  @Test
  void pastTheLimitTheListThatWasShownTheLongestAgoIsForgotten() {
    List<Runnable> writes = new ArrayList<>();
    CatalogueStore store = new CatalogueStore(world.environment(), writes::add);
    Map<String, String> full =
        IntStream.range(0, Recollection.MAX_LISTS)
            .boxed()
            .collect(ImmutableMap.toImmutableMap(number -> "list " + number, number -> "aa"));
    store.remember("scope", new ScopeMemory(Map.of(), full));
    writes.remove(0).run();
    Recollection memory = new Recollection("scope", store);
    memory.load();

    memory.noteList("list 0", "aa");
    memory.noteList("one more", "bb");
    writes.remove(0).run();

    assertThat(store.recall("scope").listDigests())
        .hasSize(Recollection.MAX_LISTS)
        .containsKeys("list 0", "one more")
        .doesNotContainKey("list 1");
  }
}
