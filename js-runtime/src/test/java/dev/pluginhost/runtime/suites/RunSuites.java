package dev.pluginhost.runtime.suites;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.pluginhost.runtime.suites.Launcher.Ending;
import dev.pluginhost.runtime.suites.Result.Verdict;
import java.io.PrintWriter;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Runs Node's tests and the Web Platform Tests from checkouts outside the repository, and writes a
 * line for each. {@code docs/compatibility.md} has the commands.
 */
public final class RunSuites {
  private static final String USAGE =
      "Arguments: node|here NODE_CHECKOUT WPT_CHECKOUT RESULTS_FILE [PATTERN of 'suite path']";
  private static final String CASE_MARK = "case\t";
  private static final int DETAIL_LENGTH = 1500;

  private final Launcher launcher;
  private final Path checkout;
  private final Suite suite;

  private RunSuites(Launcher launcher, Path checkout, Suite suite) {
    this.launcher = launcher;
    this.checkout = checkout;
    this.suite = suite;
  }

  public static void main(String[] args) throws Exception {
    if (args.length < 4 || !args[0].matches("node|here")) {
      throw new IllegalArgumentException(USAGE);
    }
    Launcher launcher = args[0].equals("node") ? new NodeLauncher() : new RealmLauncher();
    Pattern wanted = Pattern.compile(args.length > 4 ? args[4] : "");
    try (PrintWriter results = new PrintWriter(args[3], UTF_8)) {
      for (Suite suite : Suite.ALL) {
        Path checkout = Path.of(args[suite.web() ? 2 : 1]).toRealPath();
        for (Path file : suite.files(checkout)) {
          if (wanted.matcher(suite.name() + " " + checkout.relativize(file)).find()) {
            new RunSuites(launcher, checkout, suite)
                .run(file)
                .forEach(result -> results.println(result.line()));
            results.flush();
          }
        }
      }
    }
  }

  static Path resource(String name) throws URISyntaxException {
    return Path.of(RunSuites.class.getResource("/suites/" + name).toURI());
  }

  private List<Result> run(Path file) throws Exception {
    String path = checkout.relativize(file).toString();
    Optional<Skip> skip = Skip.of(suite, path, new String(Files.readAllBytes(file), UTF_8));
    if (skip.isPresent()) {
      return List.of(result(path, "", Verdict.SKIP, skip.get().reason));
    }
    Ending ending = launch(file);
    if (suite.web()) {
      return cases(path, ending);
    }
    if (!ending.failure().isEmpty()) {
      return List.of(result(path, "", Verdict.FAIL, ending.failure()));
    }
    return List.of(
        ending.output().contains("1..0 # Skipped")
            ? result(path, "", Verdict.SKIP, "It skips itself on this system")
            : result(path, "", Verdict.PASS, ""));
  }

  private Ending launch(Path file) throws Exception {
    Path scratch = Files.createTempDirectory("suite");
    Map<String, String> environment = new HashMap<>(System.getenv());
    environment.put("NODE_TEST_DIR", scratch.toString());
    environment.put("NODE_TEST_KNOWN_GLOBALS", "0");
    environment.put("NODE_SKIP_FLAG_CHECK", "1");
    environment.put("WPT_FILE", file.toString());
    Path script = suite.web() ? resource("wpt.cjs") : file;
    try {
      return launcher.run(script, checkout, environment);
    } finally {
      MoreFiles.deleteRecursively(scratch, RecursiveDeleteOption.ALLOW_INSECURE);
    }
  }

  private List<Result> cases(String path, Ending ending) {
    List<Result> results = new ArrayList<>();
    for (String line : Splitter.on('\n').split(ending.output())) {
      if (line.startsWith(CASE_MARK)) {
        List<String> fields = Splitter.on('\t').splitToList(line);
        results.add(result(path, fields.get(1), Verdict.valueOf(fields.get(2)), fields.get(3)));
      }
    }
    return results.isEmpty() ? List.of(result(path, "", Verdict.FAIL, ending.failure())) : results;
  }

  private Result result(String path, String name, Verdict verdict, String detail) {
    return new Result(suite.name(), path, name, verdict, Ascii.truncate(detail, DETAIL_LENGTH, ""));
  }
}
