package dev.pluginhost.plugin.js.pool;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pluginhost.plugin.js.pool.Placement.Group;
import dev.pluginhost.testing.FakeScheduler;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PlacementTest {
  private static final Set<String> PLUGINS =
      IntStream.range(0, 16).mapToObj(number -> "plugin" + number).collect(toSet());

  private final FakeScheduler clock = new FakeScheduler();
  private Placement placement = new Placement(clock);

  @Test
  void aDeathAddsOneWorkerAtMostAndACulpritEndsUpAlone() {
    for (int seed = 0; seed < 300; seed++) {
      Random random = new Random(seed);
      placement = new Placement(clock);
      String culprit = "plugin" + random.nextInt(PLUGINS.size());
      boolean fromATimer = random.nextBoolean();
      int share = random.nextInt(5);
      Set<String> working =
          PLUGINS.stream()
              .filter(plugin -> plugin.equals(culprit) ? !fromATimer : random.nextInt(4) < share)
              .collect(toSet());

      for (int deaths = 1; tenantsOf(placement.groupOf(culprit)).size() > 1; deaths++) {
        assertThat(deaths).as("deaths with seed %d", seed).isLessThanOrEqualTo(5);
        kill(placement.groupOf(culprit), working);
        assertThat(workers()).as("workers with seed %d", seed).hasSizeLessThanOrEqualTo(deaths + 1);
      }
    }
  }

  @Test
  void oneDeathOfAnIdleWorkerMovesNobody() {
    kill(Group.COMMON, Set.of());
    clock.advance(Placement.PROBATION);
    kill(Group.COMMON, Set.of());

    assertThat(workers()).containsExactly(Group.COMMON);
  }

  @Test
  void suspectsReturnInTimeButNotOneThatDiedAlone() {
    kill(Group.COMMON, Set.of("plugin1", "plugin2"));
    kill(placement.groupOf("plugin1"), Set.of("plugin1"));
    kill(placement.groupOf("plugin1"), Set.of("plugin1"));
    assertThat(workers()).hasSize(3);

    clock.advance(Placement.PROBATION);

    assertThat(placement.groupOf("plugin2")).isEqualTo(Group.COMMON);
    assertThat(tenantsOf(placement.groupOf("plugin1"))).containsExactly("plugin1");
  }

  private void kill(Group group, Set<String> working) {
    Set<String> tenants = tenantsOf(group);
    placement.onDeath(group, tenants, tenants.stream().filter(working::contains).collect(toSet()));
  }

  private Set<String> tenantsOf(Group group) {
    return PLUGINS.stream().filter(it -> placement.groupOf(it).equals(group)).collect(toSet());
  }

  private Set<Group> workers() {
    return PLUGINS.stream().map(placement::groupOf).collect(toSet());
  }
}
