package dev.pluginhost.cli.edit;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.base.platform.PrivateFiles;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;

/** Makes commands edit in turn, so that none writes over what another has just added. */
final class EditLock {
  @FunctionalInterface
  interface Edit {
    boolean make() throws IOException;
  }

  private EditLock() {}

  /** A state folder that cannot be written does not keep a user from their config. */
  static synchronized boolean holding(Environment environment, Edit edit) throws IOException {
    if (!PrivateFiles.canWriteIn(environment.state())) {
      return edit.make();
    }
    try (FileChannel file =
            FileChannel.open(environment.state().resolve("editing.lock"), CREATE, WRITE);
        FileLock unused = file.lock()) {
      return edit.make();
    }
  }
}
