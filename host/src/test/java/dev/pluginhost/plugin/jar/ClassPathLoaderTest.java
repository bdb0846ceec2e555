package dev.pluginhost.plugin.jar;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pluginhost.plugin.PluginWorld;
import dev.pluginhost.testing.TestFiles;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ClassPathLoaderTest {
  @RegisterExtension final PluginWorld world = new PluginWorld();

  @Test
  void theSearchStopsAtAHundredBrokenProviders() throws IOException {
    TestFiles.write(
        world.root().resolve(PluginJars.SERVICES),
        IntStream.range(0, 150).mapToObj(i -> "Absent" + i).collect(joining("\n")));
    try (URLClassLoader classPath =
        new URLClassLoader(new URL[] {world.root().toUri().toURL()}, getClass().getClassLoader())) {
      assertThat(new ClassPathLoader(classPath).discover(world.config())).hasSize(100);
    }
  }
}
