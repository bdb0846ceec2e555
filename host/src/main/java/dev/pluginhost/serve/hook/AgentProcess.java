package dev.pluginhost.serve.hook;

import com.google.common.base.Splitter;
import com.google.common.primitives.Longs;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.masking.MaskedLogger;
import dev.pluginhost.base.platform.BusyFiles;
import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.base.platform.VersionedFile;
import dev.pluginhost.runtime.system.Processes;
import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Optional;
import java.util.regex.Pattern;
import org.slf4j.Logger;

/**
 * An agent's process, which is all that its hooks' commands and its {@code attach} have in common.
 * The id of its conversation is kept in a file under its name, where it also outlasts a host.
 */
public final class AgentProcess {
  private static final Logger log = MaskedLogger.of(AgentProcess.class);
  private static final Pattern LAUNCHER =
      Pattern.compile(
          "(?i)(.*[/\\\\])?(java|sh|bash|dash|zsh|busybox|cmd|powershell|pwsh)(\\.exe)?");

  private final ProcessHandle process;
  private final Path folder;
  private final VersionedFile file;

  /** The agent is {@code start}, or else its nearest ancestor that is neither a JVM nor a shell. */
  public AgentProcess(Environment environment, ProcessHandle start) {
    ProcessHandle ancestor = start;
    while (LAUNCHER.matcher(Processes.info(ancestor).command().orElse("")).matches()
        && ancestor.parent().isPresent()) {
      ancestor = ancestor.parent().orElse(ancestor);
    }
    process = ancestor;
    folder = environment.state().resolve("conversations");
    file = new VersionedFile(folder.resolve(nameOf(process)), 1);
  }

  public long pid() {
    return process.pid();
  }

  public Optional<String> session() {
    try {
      return Files.exists(file.path())
          ? file.read().map(saved -> saved.path("session").asText())
          : Optional.empty();
    } catch (IOException e) {
      log.debug("Cannot read the conversation's id", e);
      return Optional.empty();
    }
  }

  public void noteSession(String session) {
    if (session().equals(Optional.of(session))) {
      return;
    }
    try {
      file.write(Json.object().put("session", session));
      removeThoseOfDeadAgents();
    } catch (IOException | DirectoryIteratorException e) {
      log.debug("Cannot note the conversation's id", e);
    }
  }

  private void removeThoseOfDeadAgents() throws IOException {
    try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, "*.json")) {
      for (Path other : files) {
        String name = other.getFileName().toString();
        Long pid = Longs.tryParse(Splitter.on('-').splitToList(name).get(0));
        if (pid != null && ProcessHandle.of(pid).isEmpty()) {
          BusyFiles.delete(other);
        }
      }
    }
  }

  /** With the time of its start, since ids are used again. */
  private static String nameOf(ProcessHandle process) {
    long started = Processes.info(process).startInstant().map(Instant::getEpochSecond).orElse(0L);
    return process.pid() + "-" + started + ".json";
  }
}
