package dev.pluginhost.runtime.suites;

import java.nio.file.Path;
import java.util.Map;

/** Runs a script as a program would, until it has nothing left to do. */
interface Launcher {
  /** How a script ended. The failure is empty if its status was 0. */
  record Ending(String output, String failure) {}

  Ending run(Path script, Path directory, Map<String, String> environment) throws Exception;
}
