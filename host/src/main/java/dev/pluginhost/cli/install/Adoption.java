package dev.pluginhost.cli.install;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.base.platform.HostIdentity;
import dev.pluginhost.base.platform.Text;
import dev.pluginhost.cli.adopt.NotAdoptableException;
import dev.pluginhost.cli.adopt.Translation;
import dev.pluginhost.cli.edit.TextFile;
import dev.pluginhost.config.ConfigException;
import dev.pluginhost.project.catalogue.ToolId;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Which of an agent's servers the host can take over. Working that out changes nothing.
 *
 * @param left the others, each with the reason
 */
record Adoption(List<Adoption.Taken> taken, Map<OwnServer, String> left) {
  static final Adoption NONE = new Adoption(List.of(), Map.of());

  /** One server, with the rules that go with it. */
  record Taken(
      OwnServer server,
      Translation translation,
      AgentRules.Carried rules,
      List<String> switchedOffIn) {
    boolean wasPreapproved() {
      return translation.preapproved() || rules.preapproved();
    }

    /** Policies, since a later permission rule such as {@code "*": "allow"} cannot lift them. */
    List<ObjectNode> policies() {
      List<ObjectNode> policies = new ArrayList<>();
      translation
          .onlyTools()
          .ifPresent(
              tools -> {
                policies.add(policy("deny", "*"));
                tools.forEach(tool -> policies.add(policy("allow", tool)));
              });
      Stream.concat(translation.hiddenTools().stream(), rules.deniedTools().stream())
          .forEach(tool -> policies.add(policy("deny", tool)));
      return policies;
    }

    private ObjectNode policy(String effect, String tools) {
      String pattern = ToolId.prefixOf(server.name()) + tools.replaceAll("[^\\w*-]", "_");
      return Json.object()
          .put("action", "tool.use")
          .put("resource", pattern + ":*")
          .put("effect", effect);
    }
  }

  List<OwnServer> servers() {
    return taken.stream().map(Taken::server).toList();
  }

  static Adoption of(Agent agent, ServerList list, Environment environment) throws IOException {
    String text = TextFile.read(list.file()).text();
    AgentRules rules = new AgentRules(agent, environment, list.parse(text));
    List<Taken> taken = new ArrayList<>();
    Map<OwnServer, String> left = new LinkedHashMap<>();
    for (OwnServer server : list.ownIn(text)) {
      try {
        // Fails for a layout from which the entry cannot be cut.
        list.without(server, text);
        taken.add(
            take(server, agent.dialect().translate(list.entryOf(server)), rules, environment));
      } catch (NotAdoptableException | IOException | ConfigException e) {
        left.put(server, Text.of(e));
      }
    }
    return new Adoption(taken, left);
  }

  private static Taken take(
      OwnServer server, Translation translation, AgentRules rules, Environment environment)
      throws NotAdoptableException, IOException, ConfigException {
    List<String> offIn = rules.switchedOffIn(server.name());
    List<String> withoutHost = new ArrayList<>(rules.switchedOffIn(HostIdentity.NAME));
    withoutHost.removeAll(offIn);
    if (!server.project().isEmpty()) {
      offIn = offIn.stream().filter(server.project()::equals).toList();
      withoutHost.retainAll(List.of(server.project()));
    }
    if (rules.isSwitchedOff(HostIdentity.NAME) || !withoutHost.isEmpty()) {
      throw new NotAdoptableException(
          "the agent's settings switch the server \"%s\" off%s"
              .formatted(
                  HostIdentity.NAME, withoutHost.isEmpty() ? "" : " in " + withoutHost.get(0)));
    }
    if (translation
            .entry()
            .path("command")
            .valueStream()
            .anyMatch(word -> word.asText().equals("attach"))
        && translation.entry().path("command").toString().contains(HostIdentity.NAME)) {
      throw new NotAdoptableException("it is the host itself");
    }
    OpenCodeConfigs.requireRoomFor(server, translation.entry(), environment);
    return new Taken(server, translation, rules.about(server), offIn);
  }
}
