package dev.pluginhost.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import java.io.IOException;
import java.io.UncheckedIOException;

/** Text from the class path. It names nothing of GraalJS, which the host's own JVM may lack. */
final class BundledText {
  private BundledText() {}

  static String read(String resource) {
    try {
      return Resources.toString(Resources.getResource(BundledText.class, resource), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
