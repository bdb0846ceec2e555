package dev.pluginhost.cli.install;

import com.google.common.io.MoreFiles;
import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.config.ManagedPreferences;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The files in which an administrator gives Claude Code its rules. */
record ClaudeManagedSettings(Environment.Os os, Path folder) {
  static ClaudeManagedSettings on(Environment.Os os) {
    return new ClaudeManagedSettings(
        os,
        Path.of(
            switch (os) {
              case LINUX -> "/etc/claude-code";
              case MAC -> "/Library/Application Support/ClaudeCode";
              case WINDOWS -> "C:/Program Files/ClaudeCode";
            }));
  }

  /** They need not exist. */
  List<Path> files() throws IOException {
    List<Path> files = new ArrayList<>(List.of(folder.resolve("managed-settings.json")));
    Path dropIns = folder.resolve("managed-settings.d");
    if (Files.isDirectory(dropIns)) {
      MoreFiles.listFiles(dropIns).stream()
          .filter(file -> String.valueOf(file.getFileName()).matches("[^.].*\\.json"))
          .sorted()
          .forEach(files::add);
    }
    if (os == Environment.Os.MAC) {
      files.addAll(ManagedPreferences.filesOf("com.anthropic.claudecode"));
    }
    return files;
  }
}
