package dev.pluginhost.cli.install;

import java.io.IOException;
import java.nio.file.Path;

/** Two additions to one file, which are made and backed up as one. */
record Both(Addition first, Addition second) implements Addition {
  @Override
  public Path file() {
    return first.file();
  }

  @Override
  public String addTo(String text) throws IOException {
    return second.addTo(first.addTo(text));
  }

  @Override
  public String removeFrom(String text) throws IOException {
    return first.removeFrom(second.removeFrom(text));
  }
}
