package dev.pluginhost.serve.hook;

import java.nio.file.Path;

/** Where a tool runs, and the project that the agent has open. */
record Place(Path cwd, Path project) {
  String absolute(String path) {
    return cwd.resolve(path).normalize().toString();
  }
}
