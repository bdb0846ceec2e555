package dev.pluginhost.runtime.suites;

import com.google.common.base.Splitter;
import java.util.List;

/**
 * A line of a results file.
 *
 * @param name of a case within the file, or empty for the file as a whole
 * @param detail why it failed or was skipped
 */
record Result(String suite, String file, String name, Verdict verdict, String detail) {
  enum Verdict {
    PASS,
    FAIL,
    SKIP
  }

  static Result parse(String line) {
    List<String> fields = Splitter.on('\t').splitToList(line);
    return new Result(
        fields.get(0), fields.get(1), fields.get(2), Verdict.valueOf(fields.get(3)), fields.get(4));
  }

  String line() {
    return String.join("\t", suite, file, name, verdict.name(), detail.replaceAll("\\s+", " "));
  }

  Result with(Verdict other, String why) {
    return new Result(suite, file, name, other, why);
  }

  String id() {
    return file + "\t" + name;
  }
}
