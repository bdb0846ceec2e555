package dev.pluginhost.runtime.suites;

import java.util.Arrays;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Why a file is not run. A rule reads the file's path and text; the first that matches applies. */
@SuppressWarnings("ImmutableEnumChecker") // The predicates have no state.
enum Skip {
  HOSTILE(
      "It is a crash, fuzz or security test",
      suite -> true,
      "\\A.*(crash|segfault|fuzz|cve-|overflow|smuggl|splitting|tamper|pollution|monkeypatch"
          + "|-dos\\b|flood|-oom|process-abort)|CVE-\\d"),
  INTERNALS(
      "It uses Node's internals",
      suite -> !suite.web(),
      "--expose[-_]internals|'(node:)?(internal/|_http|_tls|_stream_wrap)|process\\.binding\\("
          + "|process\\._[a-zA-Z]|\\._handle\\b"),
  FLAGS(
      "It needs a flag of Node's command line",
      suite -> !suite.web(),
      "// Flags:(?! --no-warnings\\n)"),
  OTHER_HOSTS(
      "It looks up or names another host",
      suite -> suite.name().matches("dns|https?|net|tls|diagnostics_channel|perf_hooks"),
      "common/internet|\\A.*test-dns|\\b[a-z0-9-]+\\.(com|org|net|invalid|test|fail)\\b(?![/(]\\S*(node|issues|rfc))(?=[^\\n]*['\"`])"
          + "|['/](?!127\\.|0\\.0\\.0\\.0)\\d+\\.\\d+\\.\\d+\\.\\d+"),
  IPC("It needs `fork` or an IPC channel", suite -> !suite.web(), "\\bfork\\(|['\"]ipc['\"]"),
  OTHER_MODULE(
      "It needs a `Worker`, a TLS server, a second context, or a module that is not offered",
      suite -> !suite.web(),
      "(require\\(|from )'(node:)?(cluster|dgram|domain|http2|inspector|repl|v8|trace_events)'"
          + "|(?s:'node:test'.*\\b(mock|before|after|beforeEach|afterEach)[.(])|new Worker\\(|createHook\\(|InNewContext\\(|createContext\\("
          + "|(tls|https)\\.(createServer|Server)\\("),
  SECOND_NODE(
      "It tests a second Node process, which would not be this runtime",
      suite -> !suite.web() && !suite.name().equals("child_process"),
      "process\\.(execPath|argv\\[0\\]|argv0)|spawnPromisified"),
  WEB_SERVER(
      "It needs the server of the Web Platform Tests, or a browser",
      Suite::web,
      "\\A.*(idlharness|fetch/api/(?!headers|request|response|body)|request-(cache|bad-port))"
          + "|\\.py\\b|get-host-info|XMLHttpRequest|garbageCollect\\(");

  final String reason;
  private final Predicate<Suite> concerns;
  private final Pattern pattern;

  Skip(String reason, Predicate<Suite> concerns, String pattern) {
    this.reason = reason;
    this.concerns = concerns;
    this.pattern = Pattern.compile(pattern);
  }

  static Optional<Skip> of(Suite suite, String path, String source) {
    String text = path + "\n" + source;
    return Arrays.stream(values())
        .filter(skip -> skip.concerns.test(suite) && skip.pattern.matcher(text).find())
        .findFirst();
  }
}
