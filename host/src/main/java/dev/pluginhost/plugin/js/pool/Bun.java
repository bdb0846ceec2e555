package dev.pluginhost.plugin.js.pool;

import java.nio.file.Path;
import java.util.Map;

/** A program that is Bun: {@code bun} itself, or OpenCode, which is built on it. */
public record Bun(Path program, String version) {
  /** With these, OpenCode's program behaves as Bun. */
  static final Map<String, String> VARIABLES = Map.of("BUN_BE_BUN", "1");

  @Override
  public String toString() {
    return "Bun " + version + " at " + program;
  }
}
