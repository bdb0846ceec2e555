package dev.pluginhost.cli.logs;

import dev.pluginhost.base.logging.Logs;
import dev.pluginhost.base.platform.Environment;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The host's own entries, or all that the log has from and about one server or plugin. */
public final class LogReader {
  /** The ways in which an entry names its subject. Each alternative has one group. */
  private static final Pattern SUBJECT =
      Pattern.compile(
          String.join(
              "|",
              "\\[(.+?)](?: |$)",
              "(?:Server|Plugin|The (?:call for a )?login to) \"(.+?)\"",
              "(?:Loaded|Reloaded|Unloaded) plugin (.+?)(?: from |$)",
              "(?:Plugin|A transport of plugin) (.+?) (?:\\(|failed|keeps|is |cannot)"));

  /** A plugin that declares an id prints under the name of its file or package. */
  private static final Pattern OTHER_NAME =
      Pattern.compile("(?:Loaded|Reloaded) plugin (.+?) from .*, found as (.+)");

  private final LogFiles files;
  private final Set<String> wanted = new HashSet<>();
  private final Set<String> subjects = new HashSet<>();

  public LogReader(Environment environment, Optional<String> subject) {
    files =
        new LogFiles(
            Logs.folder(environment.state()),
            subject.isEmpty()
                ? List.of(Logs.HOST_FILES)
                : List.of(Logs.HOST_FILES, Logs.SERVER_FILES));
    subject.ifPresent(wanted::add);
  }

  /** The last {@code limit} of the entries that are new since the previous call. */
  public List<LogEntry> next(int limit) throws IOException {
    List<LogEntry> all = files.next();
    all.forEach(this::learnOtherName);
    List<LogEntry> kept = all.stream().filter(this::isWanted).toList();
    return kept.subList(Math.max(0, kept.size() - limit), kept.size());
  }

  /** The servers and plugins of which something has been read. */
  Set<String> subjects() {
    return subjects;
  }

  private void learnOtherName(LogEntry entry) {
    Matcher names = OTHER_NAME.matcher(entry.message());
    if (names.matches() && (wanted.contains(names.group(1)) || wanted.contains(names.group(2)))) {
      wanted.addAll(List.of(names.group(1), names.group(2)));
    }
  }

  private boolean isWanted(LogEntry entry) {
    if (wanted.isEmpty()) {
      return true;
    }
    Matcher named = SUBJECT.matcher(entry.message());
    if (named.lookingAt()) {
      for (int group = 1; group <= named.groupCount(); group++) {
        if (named.group(group) != null) {
          subjects.add(named.group(group));
          return wanted.contains(named.group(group));
        }
      }
    }
    return false;
  }
}
