package dev.pluginhost.cli.install;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Lists;
import dev.pluginhost.base.platform.HostIdentity;
import dev.pluginhost.cli.edit.JsonText;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The file in which an agent lists its servers. */
interface ServerList {
  Path file();

  JsonNode parse(String text) throws IOException;

  /** The key of the object that has the servers by name. */
  String key();

  /** All but the host. */
  List<OwnServer> ownIn(String text) throws IOException;

  JsonNode entryOf(OwnServer server) throws IOException;

  String without(OwnServer server, String text) throws IOException;

  String with(OwnServer server, String text) throws IOException;

  /** The order in which to add servers so that they then stand in the given one. */
  default List<OwnServer> inOrderOfAdding(List<OwnServer> servers) {
    return servers;
  }

  /** Claude Code also has a list for each project in the file. */
  record InJson(Path file, String key) implements ServerList {
    @Override
    public JsonNode parse(String text) throws IOException {
      return JsonText.parse(text).at(List.of());
    }

    @Override
    public List<OwnServer> ownIn(String text) throws IOException {
      JsonText json = JsonText.parse(text);
      List<OwnServer> servers = new ArrayList<>(ownOf("", json));
      for (Map.Entry<String, JsonNode> project : json.at(List.of("projects")).properties()) {
        servers.addAll(project.getKey().isEmpty() ? List.of() : ownOf(project.getKey(), json));
      }
      return servers;
    }

    @Override
    public JsonNode entryOf(OwnServer server) throws IOException {
      return parse("{\"entry\":" + server.text() + "}").path("entry");
    }

    @Override
    public String without(OwnServer server, String text) throws IOException {
      return JsonText.parse(text).remove(pathOf(server.project(), server.name())).text();
    }

    @Override
    public String with(OwnServer server, String text) throws IOException {
      return JsonText.parse(text)
          .putText(pathOf(server.project(), server.name()), server.text())
          .text();
    }

    @Override
    public List<OwnServer> inOrderOfAdding(List<OwnServer> servers) {
      return Lists.reverse(servers);
    }

    private List<OwnServer> ownOf(String project, JsonText json) throws IOException {
      List<String> hosts = pathOf(project, HostIdentity.NAME);
      List<OwnServer> servers = new ArrayList<>();
      for (Map.Entry<String, JsonNode> server :
          json.at(hosts.subList(0, hosts.size() - 1)).properties()) {
        String name = server.getKey();
        if (!name.equals(HostIdentity.NAME)) {
          servers.add(new OwnServer(name, project, json.textAt(pathOf(project, name))));
        }
      }
      return servers;
    }

    private List<String> pathOf(String project, String name) {
      return project.isEmpty() ? List.of(key, name) : List.of("projects", project, key, name);
    }
  }

  /** Codex's tables. */
  record InToml(Path file) implements ServerList {
    @Override
    public JsonNode parse(String text) throws IOException {
      return CodexConfig.parse(text).root();
    }

    @Override
    public String key() {
      return CodexConfig.SERVERS;
    }

    @Override
    public List<OwnServer> ownIn(String text) throws IOException {
      CodexConfig config = CodexConfig.parse(text);
      return config
          .root()
          .path(key())
          .propertyStream()
          .map(Map.Entry::getKey)
          .filter(name -> !name.equals(HostIdentity.NAME))
          .map(name -> new OwnServer(name, "", config.tablesOf(name)))
          .toList();
    }

    @Override
    public JsonNode entryOf(OwnServer server) throws IOException {
      return CodexConfig.parse(server.text()).server(server.name());
    }

    @Override
    public String without(OwnServer server, String text) throws IOException {
      return CodexConfig.parse(text).without(server.name()).text();
    }

    @Override
    public String with(OwnServer server, String text) throws IOException {
      return CodexConfig.parse(text).with(server.name(), server.text()).text();
    }
  }
}
