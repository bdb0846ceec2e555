package dev.pluginhost.base.platform;

import com.google.common.collect.Maps;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * The environment of the host, and the folders that follow from it.
 *
 * @param variables what children and config substitutions see; never the host's token
 * @param directory where the host was started
 */
public record Environment(Map<String, String> variables, Path directory, Os os) {
  public static final String TOKEN_VARIABLE = "PLUGIN_HOST_TOKEN";

  private static final List<String> PLACES = List.of("OPENCODE_CONFIG", "OPENCODE_CONFIG_DIR");

  /** The families of system that the host treats differently. */
  public enum Os {
    LINUX,
    MAC,
    WINDOWS;

    public static Os current() {
      String name = System.getProperty("os.name").toLowerCase(Locale.ROOT);
      if (name.startsWith("windows")) {
        return WINDOWS;
      }
      return name.startsWith("mac") ? MAC : LINUX;
    }
  }

  public Environment {
    Map<String, String> copy =
        os == Os.WINDOWS ? new TreeMap<>(String.CASE_INSENSITIVE_ORDER) : new TreeMap<>();
    copy.putAll(variables);
    copy.remove(TOKEN_VARIABLE);
    variables = Collections.unmodifiableMap(copy);
  }

  /** A variable that is set and not empty. */
  public Optional<String> get(String name) {
    return Optional.ofNullable(variables.get(name)).filter(value -> !value.isEmpty());
  }

  /** The same machine with more variables, which replace those of the same name. */
  public Environment with(Map<String, String> more) {
    Map<String, String> merged = new LinkedHashMap<>(variables);
    merged.putAll(more);
    return new Environment(merged, directory, os);
  }

  public Environment without(String name) {
    return new Environment(
        Maps.filterKeys(variables, other -> !other.equalsIgnoreCase(name)), directory, os);
  }

  /** The same environment in another directory. A variable that names a place still names it. */
  public Environment in(Path other) {
    Map<String, String> anchored = new LinkedHashMap<>();
    for (String name : PLACES) {
      try {
        get(name).ifPresent(path -> anchored.put(name, resolve(directory, path).toString()));
      } catch (InvalidPathException notAPath) {
        // It stays as it is, and reading the config refuses it by name.
      }
    }
    return new Environment(with(anchored).variables, other, os);
  }

  public Path home() {
    return directory.resolve(
        get(os == Os.WINDOWS ? "USERPROFILE" : "HOME")
            .orElseGet(() -> System.getProperty("user.home")));
  }

  /** Resolves a path that the user wrote, in which {@code ~} is the home folder. */
  public Path resolve(Path base, String path) {
    boolean fromHome = path.equals("~") || path.startsWith("~/") || path.startsWith("~\\");
    return (fromHome ? Path.of(home() + path.substring(1)) : base.resolve(path)).normalize();
  }

  /** OpenCode's global config folder. */
  public Path openCodeConfig() {
    return xdg("XDG_CONFIG_HOME", ".config").resolve("opencode");
  }

  public Path openCodeCache() {
    return xdg("XDG_CACHE_HOME", ".cache").resolve("opencode");
  }

  /** What the host can make again: catalogues, installed packages. */
  public Path cache() {
    return xdg("XDG_CACHE_HOME", ".cache").resolve("plugin-host");
  }

  /** What belongs to this machine: token, logs, running processes. */
  public Path state() {
    return xdg("XDG_STATE_HOME", ".local/state").resolve("plugin-host");
  }

  /** What the user would miss: plugin storage, trusted directories. */
  public Path data() {
    return xdg("XDG_DATA_HOME", ".local/share").resolve("plugin-host");
  }

  private Path xdg(String variable, String fallback) {
    return get(variable).map(directory::resolve).orElseGet(() -> home().resolve(fallback));
  }

  /** Leaves the variables out, since they hold secrets. */
  @Override
  public String toString() {
    return "Environment[" + directory + ", " + os + "]";
  }
}
