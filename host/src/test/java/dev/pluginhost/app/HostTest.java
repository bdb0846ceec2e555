package dev.pluginhost.app;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pluginhost.testing.World;
import jakarta.inject.Inject;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class HostTest {
  @RegisterExtension final World world = new World();

  static final class Broken {
    @Inject
    Broken() {
      throw new IllegalStateException("the disk is on fire");
    }
  }

  @Test
  void aPartThatCannotBeMadeIsExplainedInOneLine() {
    String line = "The host could not start: the disk is on fire \\(HostTest.java:\\d+\\)";

    assertThatThrownBy(() -> world.start(binder -> binder.bind(Broken.class).asEagerSingleton()))
        .isInstanceOf(StartException.class)
        .hasMessageMatching(line);
    assertThatThrownBy(() -> world.start(binder -> binder.bind(Broken.class)).get(Broken.class))
        .isInstanceOf(StartException.class)
        .hasMessageMatching(line);
  }
}
