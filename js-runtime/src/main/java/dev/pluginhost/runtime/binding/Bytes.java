package dev.pluginhost.runtime.binding;

import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import org.graalvm.polyglot.Value;
import org.jspecify.annotations.Nullable;

/** Copies bytes out of scripts and streams. */
public final class Bytes {
  private static final int CHUNK_BYTES = 64 * 1024;

  private Bytes() {}

  /** Blocks until some bytes have arrived. Null at the end of the stream. */
  static byte @Nullable [] readChunk(InputStream in) throws IOException {
    byte[] chunk = new byte[CHUNK_BYTES];
    int count = in.read(chunk);
    return count < 0 ? null : Arrays.copyOf(chunk, count);
  }

  /** The bytes that a typed array or a {@code DataView} covers. */
  public static byte[] of(Value view) {
    byte[] bytes = new byte[view.getMember("byteLength").asInt()];
    if (bytes.length > 0) {
      long offset = view.getMember("byteOffset").asLong();
      view.getMember("buffer").readBuffer(offset, bytes, 0, bytes.length);
    }
    return bytes;
  }
}
