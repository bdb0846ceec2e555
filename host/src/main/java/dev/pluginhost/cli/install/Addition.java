package dev.pluginhost.cli.install;

import java.io.IOException;
import java.nio.file.Path;

/**
 * What the host needs in one of an agent's files. A file that does not exist has the empty text.
 */
interface Addition {
  Path file();

  /** The text with the addition, and otherwise as it was. Adding twice changes nothing. */
  String addTo(String text) throws IOException;

  String removeFrom(String text) throws IOException;

  /** Whether the file is the user's, so that a change to it deserves a backup. */
  default boolean isShared() {
    return true;
  }
}
