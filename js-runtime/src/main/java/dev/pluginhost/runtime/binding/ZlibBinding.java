package dev.pluginhost.runtime.binding;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.zip.Adler32;
import java.util.zip.CRC32;
import java.util.zip.Checksum;
import org.brotli.dec.BrotliInputStream;

/**
 * The formats {@code gzip}, {@code deflate}, {@code deflate-raw} and, for reading, {@code brotli}.
 */
final class ZlibBinding implements Binding {
  @Exposed
  Binding codec(String format, boolean compress, int level) {
    if (format.equals("brotli")) {
      return new BrotliDecompressor();
    }
    return compress ? new Compressor(format, level) : new Decompressor(format);
  }

  @Exposed
  long checksum(String algorithm, byte[] data) {
    Checksum checksum = algorithm.equals("crc32") ? new CRC32() : new Adler32();
    checksum.update(data);
    return checksum.getValue();
  }

  /** The library can only pull from a stream, so all output comes at the end. */
  static final class BrotliDecompressor implements Binding {
    private final ByteArrayOutputStream input = new ByteArrayOutputStream();

    @Exposed
    byte[] update(byte[] data) {
      input.writeBytes(data);
      return new byte[0];
    }

    @Exposed
    byte[] finish() throws IOException {
      try (InputStream in = new BrotliInputStream(new ByteArrayInputStream(input.toByteArray()))) {
        return in.readAllBytes();
      }
    }
  }
}
