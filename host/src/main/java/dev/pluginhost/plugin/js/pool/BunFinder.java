package dev.pluginhost.plugin.js.pool;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pluginhost.base.concurrent.Cancellable;
import dev.pluginhost.base.concurrent.Scheduler;
import dev.pluginhost.base.masking.MaskedLogger;
import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.base.platform.FileStamp;
import dev.pluginhost.base.platform.Text;
import dev.pluginhost.upstream.process.ChildProcess;
import dev.pluginhost.upstream.process.ChildProcesses;
import dev.pluginhost.upstream.process.Programs;
import jakarta.inject.Inject;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.slf4j.Logger;

/** Finds a Bun on this machine. It looks each time, since one may be installed at any moment. */
public final class BunFinder {
  /** What to tell a person who has none. */
  public static final String HOW_TO_INSTALL =
      "install Bun 1.3 or newer (https://bun.com) or OpenCode, and put it on the PATH";

  private static final Logger log = MaskedLogger.of(BunFinder.class);
  private static final Duration PROBE_LIMIT = Duration.ofSeconds(20);
  private static final int MAX_PROBE_OUTPUT = 8192;
  private static final String PROBE =
      "Bun.semver.order(Bun.version,'1.3.0')+1&&console.log(Bun.version,process.execPath)";
  private static final Pattern PROBE_ANSWER = Pattern.compile("(?m)^(\\d+\\.\\d+\\S*) (.+)$");

  private record Probed(String stamp, Optional<Bun> bun) {}

  private final Environment environment;
  private final ChildProcesses children;
  private final Scheduler scheduler;
  private final Map<Path, Probed> probed = new HashMap<>();

  @Inject
  BunFinder(Environment environment, ChildProcesses children, Scheduler scheduler) {
    this.environment = environment;
    this.children = children;
    this.scheduler = scheduler;
  }

  /** Blocks, since it runs each program that it has not met. */
  public synchronized Optional<Bun> find() {
    return Stream.of(
            "bun",
            installedIn(".bun", "bun"),
            "opencode",
            "opencode2",
            installedIn(".opencode", "opencode"))
        .flatMap(name -> Programs.find(name, environment).stream())
        .flatMap(program -> asBun(program).stream())
        .findFirst();
  }

  /** Where the program's own installer puts it. An editor's PATH often lacks that folder. */
  private String installedIn(String folder, String program) {
    return environment.home().resolve(folder).resolve("bin").resolve(program).toString();
  }

  private Optional<Bun> asBun(Path program) {
    String stamp = FileStamp.of(program);
    Probed known = probed.get(program);
    if (known != null
        && known.stamp().equals(stamp)
        && known.bun().stream().allMatch(it -> Files.exists(it.program()))) {
      return known.bun();
    }
    try {
      Optional<Bun> bun = probe(program);
      probed.put(program, new Probed(stamp, bun));
      return bun;
    } catch (IOException | InvalidPathException e) {
      log.info("{} cannot be used as Bun: {}", program, Text.of(e));
      return Optional.empty();
    }
  }

  /** The program may be a script that starts the real one, whose path the answer has. */
  private Optional<Bun> probe(Path program) throws IOException {
    ChildProcess child =
        children.start(
            List.of(program.toString(), "--no-env-file", "-e", PROBE),
            // A folder without a bunfig.toml, which could name code to run.
            Path.of(System.getProperty("java.home")),
            environment
                .with(Bun.VARIABLES)
                .with(Map.of("NO_COLOR", "1"))
                .without("FORCE_COLOR")
                .variables());
    Cancellable deadline = scheduler.schedule(PROBE_LIMIT, child::end);
    try (InputStream output = child.process().getInputStream()) {
      child.process().getOutputStream().close();
      Matcher answer = PROBE_ANSWER.matcher(new String(output.readNBytes(MAX_PROBE_OUTPUT), UTF_8));
      if (answer.find()) {
        return Optional.of(new Bun(Path.of(answer.group(2)), answer.group(1)));
      }
      log.info("{} is passed over, since it did not answer as Bun 1.3 or newer", program);
      return Optional.empty();
    } finally {
      deadline.cancel();
      child.end();
    }
  }
}
