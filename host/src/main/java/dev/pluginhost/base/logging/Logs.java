package dev.pluginhost.base.logging;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pluginhost.base.platform.PrivateFiles;
import dev.pluginhost.base.platform.Secrets;
import dev.pluginhost.base.platform.WriteFailures;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.logging.ErrorManager;
import java.util.logging.FileHandler;
import java.util.logging.Formatter;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogManager;
import java.util.logging.Logger;
import java.util.logging.StreamHandler;

/**
 * Sets up {@code java.util.logging}, behind SLF4J. Its file handler is the one that lets several
 * processes share a folder.
 */
public final class Logs {
  /** How the names of the host's own files begin. */
  public static final String HOST_FILES = "host-";

  /** How the names of the files with {@link ServerOutput} begin. */
  public static final String SERVER_FILES = "servers-";

  private static final int FILE_BYTES = 5 << 20;
  private static final int FILES = 3;

  /** A logger keeps its level only while something refers to it. */
  private static final List<Logger> configured = new CopyOnWriteArrayList<>();

  private Logs() {}

  /** Does not drop its handlers when the JVM begins to exit, which is when servers are ended. */
  public static final class LastingManager extends LogManager {
    public LastingManager() {}

    @Override
    public void reset() {}
  }

  /** Call before anything logs. */
  public static void prepare() {
    System.setProperty("java.util.logging.manager", LastingManager.class.getName());
  }

  /** Logs from {@code level} up to stderr. */
  public static void install(Level level, Secrets secrets) {
    install(level, new LineFormatter(secrets));
  }

  /** Logs to stderr, and to the log folder in {@code state}. */
  public static void installForHost(Level level, Formatter format, Path state) {
    install(level, format);
    hostFiles(state, format).ifPresent(Logger.getLogger("")::addHandler);
    Runnable unused = keepServerOutput(state, format);
  }

  private static void install(Level level, Formatter format) {
    Logger root = Logger.getLogger("");
    Arrays.stream(root.getHandlers()).forEach(root::removeHandler);
    root.setLevel(level.intValue() > Level.WARNING.intValue() ? level : Level.WARNING);
    Logger own = Logger.getLogger("dev.pluginhost");
    own.setLevel(level);
    configured.add(own);

    root.addHandler(
        new BackgroundHandler(
            utf8(new StreamHandler(new FileOutputStream(FileDescriptor.err), format))));
  }

  /** Logs to the log folder in {@code state} and nowhere else, until the result is run. */
  public static Runnable divertToFiles(Formatter format, Path state) {
    Runnable restoreHost = divertTo(hostFiles(state, format).stream().toList());
    Runnable restoreServers = keepServerOutput(state, format);
    return () -> {
      restoreServers.run();
      restoreHost.run();
    };
  }

  private static Runnable keepServerOutput(Path state, Formatter format) {
    Handler files =
        new BackgroundHandler(new LazyHandler(() -> fileHandler(state, SERVER_FILES, format)));
    Logger output = serverOutput();
    configured.add(output);
    output.setLevel(Level.FINE);
    output.setUseParentHandlers(false);
    // In these files it is no detail.
    output.setFilter(
        entry -> {
          entry.setLevel(Level.INFO);
          return true;
        });
    output.addHandler(files);
    return () -> {
      output.removeHandler(files);
      output.setFilter(null);
      output.setUseParentHandlers(true);
      output.setLevel(null);
      configured.remove(output);
      files.close();
    };
  }

  private static Logger serverOutput() {
    return Logger.getLogger(ServerOutput.class.getName());
  }

  /** Logs to {@code handlers} and nowhere else, until the result is run, which closes them. */
  public static Runnable divertTo(List<Handler> handlers) {
    Logger root = Logger.getLogger("");
    List<Handler> before = List.of(root.getHandlers());
    Level rootLevel = root.getLevel();
    Logger own = Logger.getLogger("dev.pluginhost");
    Level ownLevel = own.getLevel();
    before.forEach(root::removeHandler);
    handlers.forEach(root::addHandler);
    root.setLevel(Level.WARNING);
    own.setLevel(Level.INFO);
    return () -> {
      handlers.forEach(root::removeHandler);
      handlers.forEach(Handler::close);
      before.forEach(root::addHandler);
      root.setLevel(rootLevel);
      own.setLevel(ownLevel);
    };
  }

  /** The folder of the log files. */
  public static Path folder(Path state) {
    return state.resolve("logs");
  }

  private static Optional<Handler> hostFiles(Path state, Formatter format) {
    return fileHandler(state, HOST_FILES, format).map(BackgroundHandler::new);
  }

  private static Optional<Handler> fileHandler(Path state, String prefix, Formatter format) {
    try {
      Handler file = openFiles(state, prefix, format);
      file.setErrorManager(
          new ErrorManager() {
            @Override
            public synchronized void error(String message, Exception failure, int code) {
              WriteFailures.report(state, failure);
            }
          });
      return Optional.of(file);
    } catch (IOException e) {
      WriteFailures.report(state, e);
      return Optional.empty();
    }
  }

  static Handler openFiles(Path state, String prefix, Formatter format) throws IOException {
    String pattern =
        PrivateFiles.createDirectories(folder(state)).toString().replace("%", "%%")
            + "/"
            + prefix
            + "%u.%g.log";
    Handler file = utf8(new FileHandler(pattern, FILE_BYTES, FILES, true));
    file.setFormatter(format);
    return file;
  }

  /** Waits a moment for what has been logged to be written. */
  public static void flush() {
    Arrays.stream(Logger.getLogger("").getHandlers()).forEach(Handler::flush);
    Arrays.stream(serverOutput().getHandlers()).forEach(Handler::flush);
  }

  private static Handler utf8(Handler handler) {
    try {
      handler.setEncoding(UTF_8.name());
      handler.setLevel(Level.ALL);
      return handler;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
