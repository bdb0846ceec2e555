package dev.pluginhost.upstream.process;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.base.Splitter;
import dev.pluginhost.base.masking.MaskedLogger;
import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.base.platform.Text;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.slf4j.Logger;

/**
 * The {@code PATH} that a terminal has. macOS gives a program that starts from the Dock only the
 * system's folders, which hold no {@code npx}, {@code uvx} or {@code docker}.
 */
public final class LoginPath {
  private static final Logger log = MaskedLogger.of(LoginPath.class);
  private static final Set<String> BARE = Set.of("/usr/bin", "/bin", "/usr/sbin", "/sbin");
  private static final Duration PATIENCE = Duration.ofSeconds(5);

  /** Start-up files print things too. */
  private static final String MARK = "plugin-host-path";

  private static final String QUESTION = "echo " + MARK + "; /usr/bin/printenv PATH";

  private LoginPath() {}

  /** The same environment, with the login shell's {@code PATH} if it has only the bare one. */
  public static Environment complete(Environment environment) {
    if (environment.os() != Environment.Os.MAC || !isFromTheDock(environment)) {
      return environment;
    }
    String shell = environment.get("SHELL").orElse("/bin/zsh");
    try {
      return environment.with(Map.of("PATH", ask(shell, environment)));
    } catch (IOException e) {
      log.warn("Only the system's programs will be found. {}: {}", shell, Text.of(e));
      return environment;
    }
  }

  /** In a terminal a bare {@code PATH} is the user's choice. */
  private static boolean isFromTheDock(Environment environment) {
    return environment.get("TERM").isEmpty()
        && BARE.containsAll(
            Splitter.on(':').omitEmptyStrings().splitToList(environment.get("PATH").orElse("")));
  }

  private static String ask(String shell, Environment environment) throws IOException {
    // The C shells take -l only alone, so they read the question from their input.
    boolean isCShell = shell.endsWith("csh");
    // Interactive too, since version managers set themselves up in .zshrc.
    List<String> command =
        isCShell ? List.of(shell, "-l") : List.of(shell, "-i", "-l", "-c", QUESTION);
    ProcessBuilder builder =
        new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.DISCARD);
    builder.environment().clear();
    builder.environment().putAll(environment.variables());
    Process process = builder.start();
    try {
      try (OutputStream input = process.getOutputStream()) {
        if (isCShell) {
          input.write((QUESTION + "\n").getBytes(UTF_8));
        }
      }
      return CompletableFuture.supplyAsync(() -> lineAfterMark(process))
          .completeOnTimeout(Optional.empty(), PATIENCE.toMillis(), MILLISECONDS)
          .join()
          .orElseThrow(() -> new IOException("it gave no PATH within " + Text.of(PATIENCE)));
    } finally {
      process.toHandle().destroyForcibly();
    }
  }

  private static Optional<String> lineAfterMark(Process process) {
    return process
        .inputReader(UTF_8)
        .lines()
        .dropWhile(line -> !line.endsWith(MARK))
        .skip(1)
        .findFirst();
  }
}
