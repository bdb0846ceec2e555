package dev.pluginhost.config;

import dev.pluginhost.base.platform.DecodedText;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** Reads a text file in whichever encoding an editor or shell saved it. */
final class ConfigText {
  static final int MAX_BYTES = 4 << 20;

  private ConfigText() {}

  /** The text without its byte order mark, or nothing if there is no such file. */
  static Optional<String> read(Path file) throws IOException {
    if (!Files.exists(file)) {
      return Optional.empty();
    }
    if (Files.isDirectory(file)) {
      throw new IOException("it is a folder");
    }
    try (InputStream in = Files.newInputStream(file)) {
      byte[] bytes = in.readNBytes(MAX_BYTES + 1);
      if (bytes.length > MAX_BYTES) {
        throw new IOException("it is larger than the limit of " + (MAX_BYTES >> 20) + " MB");
      }
      return Optional.of(DecodedText.of(bytes).text());
    }
  }
}
