package dev.pluginhost.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pluginhost.base.logging.Logs;
import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.cli.client.Shell;
import java.io.BufferedInputStream;
import java.io.Console;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/** Where {@code java -jar plugin-host.jar} starts. */
public final class Main {
  private Main() {}

  public static void main(String[] args) throws IOException, InterruptedException {
    if (Utf8Relaunch.isNeeded()) {
      System.exit(Utf8Relaunch.run());
    }
    Logs.prepare();
    System.setIn(new BufferedInputStream(new StandardInput()));
    Map<String, String> variables = Utf8Relaunch.adopt(System.getenv());
    Environment environment =
        new Environment(variables, Path.of("").toAbsolutePath(), Environment.Os.current());
    Optional<String> token =
        Optional.ofNullable(variables.get(Environment.TOKEN_VARIABLE))
            .map(String::strip)
            .filter(value -> !value.isEmpty());
    int exitCode =
        PluginHostCommand.run(
            new Shell(environment, token, writer(System.out), writer(System.err)), args);
    Logs.flush();
    System.exit(exitCode);
  }

  /** A terminal gets its own encoding, and a pipe or file UTF-8. */
  @SuppressWarnings("SystemConsoleNull") // Where it is never null, its charset is the default one.
  private static PrintWriter writer(PrintStream stream) {
    Console console = System.console();
    return new PrintWriter(stream, true, console == null ? UTF_8 : console.charset());
  }

  /**
   * A buffer asks after each read whether more is waiting. On Windows that is {@code
   * PeekNamedPipe}, which fails on the socket that Wine is given for a pipe. Nothing needs to know.
   */
  private static final class StandardInput extends FileInputStream {
    StandardInput() {
      super(FileDescriptor.in);
    }

    @Override
    public int available() {
      return 0;
    }
  }
}
