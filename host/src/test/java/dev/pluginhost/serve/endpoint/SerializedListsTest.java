package dev.pluginhost.serve.endpoint;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.json.SerializedArray;
import dev.pluginhost.project.Project;
import dev.pluginhost.project.Projects;
import dev.pluginhost.project.Toolbox;
import dev.pluginhost.protocol.message.JsonRpc;
import dev.pluginhost.protocol.message.ListKind;
import dev.pluginhost.testing.ModernAgent;
import dev.pluginhost.testing.RunningHost;
import dev.pluginhost.testing.Wait;
import dev.pluginhost.testing.World;
import java.io.OutputStream;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class SerializedListsTest {
  @RegisterExtension final World world = new World();

  @Test
  void everyViewSendsTheSameBytesToBothErasUntilItChanges() {
    world.configure(world.fixture("a"));
    RunningHost host = world.start();
    host.awaitState("a", "connected");
    Project project = host.get(Projects.class).own();
    ObjectNode modern = Json.object().set("_meta", new ModernAgent("", Json.object()).meta);
    List<Supplier<Toolbox>> views =
        List.of(
            project::toolbox,
            project::pluginToolbox,
            () -> project.toolbox("a"),
            () -> project.toolbox().searching(true),
            () -> project.toolbox().limitedTo(List.of("a_*")));

    for (Supplier<Toolbox> view : views) {
      for (ListKind kind : ListKind.values()) {
        assertThat(listed(host, view.get(), kind, modern).bytes())
            .isSameAs(listed(host, view.get(), kind, Json.object()).bytes());
      }
    }
  }

  private static SerializedArray listed(
      RunningHost host, Toolbox toolbox, ListKind kind, ObjectNode params) {
    Optional<JsonNode> response =
        Wait.get(
            host.get(AgentProtocol.class)
                .handle(
                    new AgentSession("s", Json.object(), false),
                    toolbox,
                    JsonRpc.request(1, kind.method, params),
                    new LineOutput(OutputStream.nullOutputStream(), Runnable::run)));
    return (SerializedArray) response.orElseThrow().path("result").path(kind.field);
  }
}
