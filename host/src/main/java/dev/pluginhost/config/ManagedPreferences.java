package dev.pluginhost.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** The property lists that device management installs on macOS. */
public final class ManagedPreferences {
  private static final Path FOLDER = Path.of("/Library/Managed Preferences");

  private ManagedPreferences() {}

  /** The machine's and then the user's. They need not exist. */
  public static List<Path> filesOf(String domain) {
    String name = domain + ".plist";
    // The account's name, since a variable must not lift what is managed.
    return List.of(
        FOLDER.resolve(name), FOLDER.resolve(System.getProperty("user.name")).resolve(name));
  }

  /** Empty if there is no such file. */
  public static Optional<String> readAsJson(Path file) throws IOException {
    if (!Files.exists(file)) {
      return Optional.empty();
    }
    Process plutil =
        new ProcessBuilder("/usr/bin/plutil", "-convert", "json", "-o", "-", file.toString())
            .redirectErrorStream(true)
            .start();
    String output = new String(plutil.getInputStream().readAllBytes(), UTF_8);
    if (plutil.onExit().join().exitValue() != 0) {
      throw new IOException(output.strip());
    }
    return Optional.of(output);
  }
}
