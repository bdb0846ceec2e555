package dev.pluginhost.cli.install;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** The absence from an agent's file of the servers that the host has taken over. */
record Adopted(ServerList list, List<OwnServer> servers) implements Addition {
  @Override
  public Path file() {
    return list.file();
  }

  @Override
  public String addTo(String before) throws IOException {
    List<OwnServer> present = list.ownIn(before);
    String text = before;
    for (OwnServer server : servers) {
      text = present.stream().anyMatch(server::isWrittenAs) ? list.without(server, text) : text;
    }
    return text;
  }

  /** An entry that the user has made since under the same name stays. */
  @Override
  public String removeFrom(String before) throws IOException {
    List<OwnServer> present = list.ownIn(before);
    String text = before;
    for (OwnServer server : list.inOrderOfAdding(servers)) {
      text = present.stream().anyMatch(server::hasPlaceOf) ? text : list.with(server, text);
    }
    return text;
  }
}
