package dev.pluginhost.config;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pluginhost.api.transport.Endpoint;
import dev.pluginhost.base.platform.Secrets;
import dev.pluginhost.testing.TestFiles;
import dev.pluginhost.testing.World;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Loads the config of a throw-away project. */
abstract class ConfigTestBase {
  @RegisterExtension final World world = new World();
  final Secrets secrets = new Secrets();

  /** Writes JSON in which single quotes stand for double ones. */
  Path write(Path file, String json) {
    return TestFiles.write(file, json.replace('\'', '"'));
  }

  Path global(String json) {
    return write(world.configFolder.resolve("opencode.json"), json);
  }

  Path inProject(String json) {
    return write(world.project.resolve("opencode.json"), json);
  }

  ProjectConfig load() throws ConfigException {
    return new ConfigFiles(world.environment(), secrets, world.project, true).load();
  }

  ServerConfig server(String name) throws ConfigException {
    return load().servers(List.of()).all().stream()
        .filter(server -> server.name().equals(name))
        .findFirst()
        .orElseThrow();
  }

  Launch launch(String name) throws ConfigException {
    assertThat(server(name)).isInstanceOf(ServerConfig.Valid.class);
    return ((ServerConfig.Valid) server(name)).launch();
  }

  Endpoint.Local local(String name) throws ConfigException {
    return (Endpoint.Local) launch(name).endpoint();
  }

  Endpoint.Remote remote(String name) throws ConfigException {
    return (Endpoint.Remote) launch(name).endpoint();
  }
}
