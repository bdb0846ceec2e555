package dev.pluginhost.upstream.process;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import dev.pluginhost.base.platform.Environment;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Finds the program that a command names, as the system's shell would, and builds its command line.
 */
public final class Programs {
  private static final Pattern SPECIAL_TO_CMD = Pattern.compile("[()\\[\\]%!^\"`<>&|;, *?]");

  private Programs() {}

  /** Looks on the {@code PATH} of {@code environment}; the JDK would use the host's own. */
  public static Optional<Path> find(String program, Environment environment) {
    boolean windows = environment.os() == Environment.Os.WINDOWS;
    boolean isPath = program.contains("/") || (windows && program.contains("\\"));
    List<String> folders =
        isPath
            ? List.of("")
            : Splitter.on(windows ? ';' : ':')
                .omitEmptyStrings()
                .splitToList(environment.get("PATH").orElse("/usr/bin:/bin"));
    for (String folder : folders) {
      for (String name : windows ? withExtensions(program, environment) : List.of(program)) {
        try {
          Path candidate = environment.directory().resolve(folder.replace("\"", "")).resolve(name);
          if (windows ? isFileOrAlias(candidate) : isExecutableFile(candidate)) {
            return Optional.of(candidate);
          }
        } catch (InvalidPathException junkOnThePath) {
          break;
        }
      }
    }
    return Optional.empty();
  }

  /** What to hand to {@link ProcessBuilder} so that the program gets exactly these arguments. */
  public static List<String> commandLine(List<String> command, Environment environment)
      throws IOException {
    String name = command.get(0);
    String program =
        find(name, environment)
            .orElseThrow(
                () ->
                    new IOException(
                        "the program \"" + name + "\" was not found, or is not executable"))
            .toString();
    List<String> arguments = command.subList(1, command.size());
    if (environment.os() != Environment.Os.WINDOWS) {
      return Stream.concat(Stream.of(program), arguments.stream()).toList();
    }
    if (program.matches("(?i).*\\.(cmd|bat)")) {
      return throughCmd(program, arguments, environment);
    }
    // The JDK quotes an argument with spaces, but does not escape the quotes inside one.
    return Stream.concat(
            Stream.of(program),
            arguments.stream().map(word -> word.contains("\"") ? quoted(word, "\\\"") : word))
        .toList();
  }

  /** Empty on macOS and Windows, which have no such program. */
  static Optional<Path> setsid(Environment environment) {
    return environment.os() == Environment.Os.LINUX
        ? find("setsid", environment).or(() -> find("/usr/bin/setsid", environment))
        : Optional.empty();
  }

  /** By its full path, or Windows would look in the current directory, which may be anybody's. */
  static String cmd(Environment environment) {
    return environment
        .get("ComSpec")
        .orElse(environment.get("SystemRoot").orElse("C:\\Windows") + "\\System32\\cmd.exe");
  }

  private static boolean isExecutableFile(Path candidate) {
    return Files.isRegularFile(candidate) && Files.isExecutable(candidate);
  }

  /**
   * The Store's {@code python.exe} is an app execution alias: a reparse point that can be run, but
   * not followed as a link is.
   */
  private static boolean isFileOrAlias(Path candidate) {
    try {
      BasicFileAttributes entry =
          Files.readAttributes(candidate, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
      return entry.isSymbolicLink() ? Files.isRegularFile(candidate) : !entry.isDirectory();
    } catch (IOException absent) {
      return false;
    }
  }

  /** Beside {@code npx.cmd} lies a shell script called {@code npx}, which Windows cannot run. */
  private static List<String> withExtensions(String program, Environment environment) {
    List<String> extensions =
        Splitter.on(';')
            .omitEmptyStrings()
            .splitToList(
                Ascii.toLowerCase(environment.get("PATHEXT").orElse(".COM;.EXE;.BAT;.CMD")));
    return extensions.stream().anyMatch(Ascii.toLowerCase(program)::endsWith)
        ? List.of(program)
        : extensions.stream().map(extension -> program + extension).toList();
  }

  /**
   * A batch file's arguments are parsed twice: by {@code cmd /c}, which the carets get past, and
   * where the file passes them on, which the quotes do. A doubled quote keeps those paired.
   */
  private static List<String> throughCmd(
      String program, List<String> arguments, Environment environment) throws IOException {
    StringJoiner line = new StringJoiner(" ", "\"", "\"").add('"' + program + '"');
    for (String argument : arguments) {
      if (argument.contains("\n") || argument.contains("\r")) {
        throw new IOException(
            "an argument of the batch file " + program + " cannot hold a line break");
      }
      line.add(withCarets(quoted(argument, "\"\"")));
    }
    return List.of(cmd(environment), "/d", "/v:off", "/s", "/c", line.toString());
  }

  /** Backslashes are literal, except before a quote. */
  private static String quoted(String argument, String escapedQuote) {
    return "\""
        + argument.replaceAll("(\\\\+)(?=\"|\\z)", "$1$1").replace("\"", escapedQuote)
        + "\"";
  }

  private static String withCarets(String text) {
    return SPECIAL_TO_CMD.matcher(text).replaceAll("^$0");
  }
}
