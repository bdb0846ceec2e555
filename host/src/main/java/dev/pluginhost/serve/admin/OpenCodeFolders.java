package dev.pluginhost.serve.admin;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.masking.MaskedLogger;
import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.base.platform.RealPaths;
import dev.pluginhost.base.platform.Text;
import dev.pluginhost.base.platform.VersionedFile;
import dev.pluginhost.project.Project;
import dev.pluginhost.project.ProjectObserver;
import dev.pluginhost.project.ProjectView;
import dev.pluginhost.project.ScopeKind;
import jakarta.inject.Inject;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.stream.Stream;
import org.slf4j.Logger;

/**
 * The folders that OpenCode has lately run in. It ran their config, so a command that the user
 * types there may do so too. Agents gain nothing by it.
 */
public final class OpenCodeFolders {
  private static final Logger log = MaskedLogger.of(OpenCodeFolders.class);

  static final int KEPT = 200;

  private final VersionedFile file;

  public OpenCodeFolders(Environment environment) {
    file = new VersionedFile(environment.state().resolve("opencode-folders.json"), 1);
  }

  /** The latest first. */
  public List<Path> all() {
    try {
      return read();
    } catch (IOException e) {
      log.debug("Passed over: {}", Text.of(e));
      return List.of();
    }
  }

  /** Returns whether the folder was known. */
  public boolean forget(Path folder) throws IOException {
    List<Path> folders = new ArrayList<>(all());
    Path real = RealPaths.asFarAsPresent(folder);
    boolean known = folders.removeIf(other -> RealPaths.same(other, real));
    if (known) {
      write(folders.stream());
    }
    return known;
  }

  synchronized void remember(Path folder) {
    try {
      Path real = folder.toRealPath();
      Stream<Path> others = read().stream().filter(other -> !RealPaths.same(other, real));
      write(Stream.concat(Stream.of(real), others).limit(KEPT));
    } catch (IOException e) {
      log.debug("{} is not remembered: {}", folder, Text.of(e));
    }
  }

  private List<Path> read() throws IOException {
    return file.read().stream()
        .flatMap(saved -> saved.path("folders").valueStream())
        .map(folder -> Path.of(folder.asText()))
        .toList();
  }

  private void write(Stream<Path> folders) throws IOException {
    ObjectNode saved = Json.object();
    folders.map(Path::toString).forEach(saved.putArray("folders")::add);
    file.write(saved);
  }

  /** Notes each bridge scope once. */
  static final class Recorder implements ProjectObserver {
    private final OpenCodeFolders folders;
    private final Executor executor;
    private final Set<Project> noted = ConcurrentHashMap.newKeySet();

    @Inject
    Recorder(Environment environment, Executor executor) {
      this.folders = new OpenCodeFolders(environment);
      this.executor = executor;
    }

    @Override
    public void onView(Project project, ProjectView view) {
      if (project.kind() == ScopeKind.BRIDGE && noted.add(project)) {
        executor.execute(() -> folders.remember(project.directory()));
      }
    }

    @Override
    public void onClosed(Project project) {
      noted.remove(project);
    }
  }
}
