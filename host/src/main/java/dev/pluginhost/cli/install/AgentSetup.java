package dev.pluginhost.cli.install;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.base.platform.HostIdentity;
import dev.pluginhost.cli.client.Program;
import dev.pluginhost.cli.edit.TextFile;
import dev.pluginhost.project.catalogue.ToolId;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Makes and undoes the changes to one agent, and tells the person what is left to do.
 *
 * @param relay what can run {@code attach}
 */
record AgentSetup(Agent agent, Environment environment, Program relay, Report report) {
  AgentSetup(Agent agent, Environment environment, Report report) {
    this(agent, environment, Program.installed(environment), report);
  }

  /** Throws if {@link #install} would fail, and else returns the files that it needs. */
  List<Path> check(boolean adopt) throws IOException {
    List<Path> files = new ArrayList<>();
    for (Addition addition : additions()) {
      Edit.adding(addition);
      files.add(addition.file());
    }
    Optional<ServerList> list = agent.servers(environment);
    if (adopt && list.isPresent()) {
      Optional<Path> source = store().source().filter(file -> !file.equals(list.get().file()));
      if (source.isPresent()) {
        throw new IOException(
            "The host already has the servers of %s, and adopts from one file for each agent"
                .formatted(source.get()));
      }
      Edit.adding(new Adopted(list.get(), Adoption.of(agent, list.get(), environment).servers()));
    }
    return files;
  }

  void install(boolean adopt) throws IOException {
    report.agent(agent);
    Optional<ServerList> list = agent.servers(environment);
    // Read again, since the agent may have written its files during the copy.
    Adoption adoption =
        list.isPresent() ? Adoption.of(agent, list.get(), environment) : Adoption.NONE;
    if (adopt && !adoption.taken().isEmpty()) {
      store().add(list.orElseThrow().file(), adoption.taken());
    }
    boolean changed = false;
    for (Addition addition : additions()) {
      Edit edit = Edit.adding(addition);
      changed |= edit.changesFile();
      report.file(edit.apply());
    }
    if (adopt) {
      describe(adoption);
    } else if (!adoption.taken().isEmpty()) {
      report.note(
          "%s has servers of its own: %s. \"plugin-host install %s --adopt\" lets the host keep them alive too."
              .formatted(
                  agent.title(),
                  adoption.servers().stream().map(OwnServer::toString).collect(joining(", ")),
                  agent));
    }
    advise(changed);
  }

  List<Path> files() throws IOException {
    return additions().stream().map(Addition::file).toList();
  }

  /** Spares an agent that never had the host from having its files parsed. */
  boolean mayBeInstalled() throws IOException {
    for (Path file : files()) {
      if (Files.isRegularFile(file) && TextFile.read(file).text().contains(HostIdentity.NAME)) {
        return true;
      }
    }
    return store().source().isPresent();
  }

  /** Returns the files that no longer need the program. */
  List<Path> uninstall() throws IOException {
    List<Addition> additions = additions();
    List<Edit> edits = new ArrayList<>();
    for (Addition addition : additions) {
      edits.add(Edit.removing(addition));
    }
    edits.removeIf(edit -> !edit.changesFile());
    for (Edit edit : edits) {
      report.file(edit.apply());
    }
    Optional<ServerList> list = agent.servers(environment);
    if (list.isPresent()) {
      endAdoption(list.get());
    }
    if (!edits.isEmpty()) {
      report.agent(agent);
      report.note("Restart " + agent.title() + " to finish.");
    }
    return additions.stream().map(Addition::file).toList();
  }

  private void endAdoption(ServerList list) throws IOException {
    List<OwnServer> adopted = store().takenFrom(list.file());
    if (adopted.isEmpty()) {
      return;
    }
    List<OwnServer> present = list.ownIn(TextFile.read(list.file()).text());
    boolean superseded = false;
    for (OwnServer server : adopted) {
      if (present.stream().anyMatch(server::isWrittenAs)) {
        report.server(
            server, "restored", "Gave the server %s back to %s".formatted(server, agent.title()));
      } else {
        superseded = true;
        report.server(
            server,
            "left",
            "%s now has another server %s, which stays".formatted(agent.title(), server));
      }
    }
    store()
        .setEditsAside()
        .ifPresent(kept -> report.left(kept, "the adopted servers as you had edited them"));
    store()
        .clear(superseded)
        .ifPresent(kept -> report.left(kept, "the entries as they were before adoption"));
  }

  private void describe(Adoption adoption) {
    for (Adoption.Taken taken : adoption.taken()) {
      report.server(taken.server(), "adopted", describe(taken));
    }
    adoption
        .left()
        .forEach(
            (server, reason) ->
                report.server(
                    server,
                    "left",
                    "Left the server %s with %s: %s".formatted(server, agent.title(), reason)));
    if (!adoption.taken().isEmpty()) {
      report.note("The adopted servers are in " + store().configFile() + ".");
    } else if (agent == Agent.OPENCODE) {
      report.note("OpenCode's servers need no adopting: it hands them to the host while it runs.");
    } else if (adoption.left().isEmpty()) {
      report.note(agent.title() + " has no servers of its own to adopt.");
    }
  }

  private String describe(Adoption.Taken taken) {
    String name = taken.server().name();
    StringBuilder text =
        new StringBuilder(
            "Adopted the server %s. Its tools have new names, which start with %s%s"
                .formatted(taken.server(), agent.toolPrefix(), ToolId.prefixOf(name)));
    if (!taken.policies().isEmpty()) {
      text.append("\n  The host now denies the tools that ").append(agent.title()).append(" did.");
    }
    if (taken.wasPreapproved()) {
      text.append("\n  ")
          .append(agent.title())
          .append(" will ask again before they run, until you allow the new names.");
    }
    ObjectNode entry = taken.translation().entry();
    if (entry.has("url") && !entry.has("headers")) {
      text.append("\n  If it needs a login, run \"plugin-host mcp auth ")
          .append(name)
          .append("\".");
    }
    return text.toString();
  }

  private void advise(boolean changed) throws IOException {
    report.note(
        changed
            ? "Restart %s to use the host. \"plugin-host uninstall %s\" undoes this."
                .formatted(agent.title(), agent)
            : "The host is already installed in " + agent.title() + ".");
    Optional<HookEntries> hooks = agent.hooks(environment, Program.installed(environment));
    if (agent == Agent.CODEX && CodexApproval.of(hooks.orElseThrow()) != CodexApproval.GIVEN) {
      report.note(
          "Codex will ask you to approve the host's hooks. Until you do, it skips them, and no plugin guards its own tools. \"codex exec\" does not ask, so start \"codex\" once.");
    }
    if (agent != Agent.OPENCODE) {
      report.note(
          "It uses your global OpenCode config. For a project's own servers, rules and plugins, run \"plugin-host trust\" there.");
    }
  }

  private List<Addition> additions() throws IOException {
    return agent.additions(environment, Program.installed(environment), relay);
  }

  private AdoptionStore store() {
    return new AdoptionStore(environment, agent);
  }
}
