package dev.pluginhost.serve.conversation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.primitives.Longs;
import com.google.common.util.concurrent.MoreExecutors;
import dev.pluginhost.base.masking.MaskedLogger;
import dev.pluginhost.base.platform.BusyFiles;
import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.base.platform.PrivateFiles;
import dev.pluginhost.plugin.hooks.Need;
import dev.pluginhost.serve.http.HostRecord;
import jakarta.inject.Inject;
import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.regex.Pattern;
import org.slf4j.Logger;

/** Keeps the files of the {@link Gate}s, in the order in which it is told and in the background. */
final class GateFiles {
  private static final Logger log = MaskedLogger.of(GateFiles.class);
  private static final Pattern FILE_NAME = Pattern.compile("[\\w-]{1,128}");

  private final Path folder;
  private final Executor writer;

  @Inject
  GateFiles(Environment environment, Executor executor) {
    folder = Gate.folder(environment);
    writer = MoreExecutors.newSequentialExecutor(executor);
    writer.execute(() -> removeThoseOfDeadHosts(environment));
  }

  /** Completes when the files of {@code session} say what is needed. */
  CompletableFuture<Void> set(String session, Set<Need> needs) {
    return FILE_NAME.matcher(session).matches()
        ? CompletableFuture.runAsync(() -> write(session, needs), writer)
        : completedFuture(null);
  }

  private void write(String session, Set<Need> needs) {
    byte[] host = Long.toString(ProcessHandle.current().pid()).getBytes(UTF_8);
    for (Gate gate : Gate.values()) {
      Path file = folder.resolve(session + gate.suffix());
      try {
        if (gate.isNeeded(needs)) {
          BusyFiles.delete(file);
        } else {
          PrivateFiles.write(file, host);
        }
      } catch (IOException e) {
        log.warn("Cannot tell an agent whether it may skip a hook: {}", e.toString());
      }
    }
  }

  /** Another process may have a dead host's id by now. In a container this one often has. */
  private void removeThoseOfDeadHosts(Environment environment) {
    try (DirectoryStream<Path> files = Files.newDirectoryStream(folder)) {
      List<Long> others =
          HostRecord.running(environment).stream()
              .map(host -> host.process().pid())
              .filter(pid -> pid != ProcessHandle.current().pid())
              .toList();
      for (Path file : files) {
        Long host = Longs.tryParse(new String(Files.readAllBytes(file), UTF_8));
        if (host != null && !others.contains(host)) {
          BusyFiles.delete(file);
        }
      }
    } catch (NoSuchFileException none) {
      // No agent has used a gate, or another host is tidying up.
    } catch (IOException | DirectoryIteratorException e) {
      log.debug("Cannot tidy {}", folder, e);
    }
  }
}
