package dev.pluginhost.runtime.binding;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HexFormat;
import java.util.zip.CRC32;
import java.util.zip.Deflater;

/** Compresses chunk by chunk. */
final class Compressor implements Binding {
  /** No name, no time, made on Unix. */
  private static final String GZIP_HEADER = "1f8b0800000000000003";

  private final boolean gzip;
  private final Deflater deflater;
  private final CRC32 crc = new CRC32();
  private final ByteArrayOutputStream output = new ByteArrayOutputStream();
  private final byte[] block = new byte[16 * 1024];

  Compressor(String format, int level) {
    gzip = format.equals("gzip");
    deflater = new Deflater(level, !format.equals("deflate"));
    if (gzip) {
      output.writeBytes(HexFormat.of().parseHex(GZIP_HEADER));
    }
  }

  @Exposed
  byte[] update(byte[] data, boolean flush) {
    crc.update(data);
    deflater.setInput(data);
    int count;
    do {
      count =
          deflater.deflate(block, 0, block.length, flush ? Deflater.SYNC_FLUSH : Deflater.NO_FLUSH);
      output.write(block, 0, count);
    } while (count == block.length || !deflater.needsInput());
    return takeOutput();
  }

  @Exposed
  byte[] finish() {
    deflater.finish();
    while (!deflater.finished()) {
      output.write(block, 0, deflater.deflate(block));
    }
    if (gzip) {
      ByteBuffer trailer = ByteBuffer.allocate(8).order(ByteOrder.LITTLE_ENDIAN);
      output.writeBytes(
          trailer.putInt((int) crc.getValue()).putInt((int) deflater.getBytesRead()).array());
    }
    deflater.end();
    return takeOutput();
  }

  private byte[] takeOutput() {
    byte[] bytes = output.toByteArray();
    output.reset();
    return bytes;
  }
}
