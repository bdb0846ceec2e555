package dev.pluginhost.runtime.suites;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import dev.pluginhost.runtime.suites.Result.Verdict;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Prints the tables of {@code docs/compatibility.md} from the files that {@link RunSuites} wrote.
 */
public final class PassRates {
  private static final String NOT_APPLICABLE = "It fails under Node 22 too";

  /** The results of this runtime, with what Node fails too turned into skips. */
  private final List<Result> results;

  private PassRates(List<Result> node, List<Result> here) {
    Set<String> failedByNode = ids(node, Verdict.FAIL);
    Set<String> ranHere = here.stream().map(Result::id).collect(toSet());
    // A file that stops early does not report its later cases.
    Stream<Result> unreported =
        node.stream()
            .filter(each -> each.verdict() == Verdict.PASS && !ranHere.contains(each.id()))
            .map(each -> each.with(Verdict.FAIL, "It was not reached"));
    results =
        Stream.concat(here.stream(), unreported)
            .map(
                each ->
                    failedByNode.contains(each.id())
                        ? each.with(Verdict.SKIP, NOT_APPLICABLE)
                        : each)
            .toList();
  }

  public static void main(String[] args) throws IOException {
    if (args.length != 2) {
      throw new IllegalArgumentException("Arguments: RESULTS_UNDER_NODE RESULTS_HERE");
    }
    PassRates rates = new PassRates(read(args[0]), read(args[1]));
    System.out.println("| Suite | Passed | Rate | Skipped |\n|---|--:|--:|--:|");
    Suite.ALL.forEach(suite -> System.out.println(rates.row(suite)));
    System.out.println("\n| Why a test is skipped | Node's | Web Platform |\n|---|--:|--:|");
    rates.skipRows().forEach(System.out::println);
  }

  private String row(Suite suite) {
    long passed = count(suite, Verdict.PASS);
    long counted = passed + count(suite, Verdict.FAIL);
    String rate = counted == 0 ? "" : 100 * passed / counted + " %";
    String name = suite.web() ? "Web: " + suite.name() : "`" + suite.name() + "`";
    return "| %s | %s of %s | %s | %s |"
        .formatted(name, passed, counted, rate, count(suite, Verdict.SKIP));
  }

  private long count(Suite suite, Verdict verdict) {
    return results.stream()
        .filter(each -> each.suite().equals(suite.name()) && each.verdict() == verdict)
        .count();
  }

  private List<String> skipRows() {
    Set<String> web = Suite.ALL.stream().filter(Suite::web).map(Suite::name).collect(toSet());
    Map<String, Map<Boolean, Long>> byReason =
        results.stream()
            .filter(each -> each.verdict() == Verdict.SKIP)
            .collect(
                groupingBy(
                    Result::detail,
                    TreeMap::new,
                    groupingBy(each -> web.contains(each.suite()), counting())));
    return byReason.entrySet().stream()
        .map(
            row ->
                "| %s | %s | %s |"
                    .formatted(
                        row.getKey(),
                        row.getValue().getOrDefault(false, 0L),
                        row.getValue().getOrDefault(true, 0L)))
        .toList();
  }

  private static Set<String> ids(List<Result> results, Verdict verdict) {
    return results.stream()
        .filter(each -> each.verdict() == verdict)
        .map(Result::id)
        .collect(toSet());
  }

  private static List<Result> read(String file) throws IOException {
    return Files.readAllLines(Path.of(file)).stream().map(Result::parse).toList();
  }
}
