package dev.pluginhost.runtime.binding;

import java.io.ByteArrayOutputStream;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.zip.CRC32;
import java.util.zip.DataFormatException;
import java.util.zip.Inflater;

/** Decompresses chunk by chunk, which the JDK's blocking gzip stream cannot. */
final class Decompressor implements Binding {
  // RFC 1952.
  private static final short GZIP_MAGIC = (short) 0x8b1f;
  private static final int HAS_HEADER_CRC = 2;
  private static final int HAS_EXTRA = 4;
  private static final int HAS_NAME = 8;
  private static final int HAS_COMMENT = 16;

  private enum Part {
    HEADER,
    BODY,
    TRAILER,
    /** After a gzip member, another may follow. */
    END
  }

  private final boolean gzip;
  private final Inflater inflater;
  private final CRC32 crc = new CRC32();
  private final byte[] block = new byte[16 * 1024];
  private ByteBuffer input = ByteBuffer.allocate(0);
  private Part part;

  Decompressor(String format) {
    gzip = format.equals("gzip");
    inflater = new Inflater(!format.equals("deflate"));
    part = gzip ? Part.HEADER : Part.BODY;
  }

  @Exposed
  byte[] update(byte[] data) throws SystemError {
    input = ByteBuffer.allocate(input.remaining() + data.length).put(input).put(data).flip();
    input.order(ByteOrder.LITTLE_ENDIAN);
    ByteArrayOutputStream output = new ByteArrayOutputStream();
    try {
      while (input.hasRemaining()) {
        input.mark();
        part = advance(output);
      }
    } catch (BufferUnderflowException e) {
      // A header or a trailer is read again from its start when more of it has come.
      input.reset();
    } catch (DataFormatException e) {
      throw new SystemError("Z_DATA_ERROR", String.valueOf(e.getMessage()));
    }
    return output.toByteArray();
  }

  @Exposed
  byte[] finish() throws SystemError {
    inflater.end();
    if (part != Part.END) {
      throw new SystemError("Z_BUF_ERROR", "unexpected end of file");
    }
    return new byte[0];
  }

  private Part advance(ByteArrayOutputStream output) throws DataFormatException {
    return switch (part) {
      case HEADER -> skipHeader();
      case BODY -> inflate(output);
      case TRAILER -> {
        if ((int) input.getLong() != (int) crc.getValue()) {
          throw new DataFormatException("incorrect data check");
        }
        yield Part.END;
      }
      case END -> {
        if (gzip && input.get(input.position()) == (byte) GZIP_MAGIC) {
          yield Part.HEADER;
        }
        input.position(input.limit());
        yield Part.END;
      }
    };
  }

  private Part skipHeader() throws DataFormatException {
    if (input.getShort() != GZIP_MAGIC) {
      throw new DataFormatException("incorrect header check");
    }
    skip(1);
    int flags = input.get();
    skip(6);
    if ((flags & HAS_EXTRA) != 0) {
      skip(Short.toUnsignedInt(input.getShort()));
    }
    for (int strings = Integer.bitCount(flags & (HAS_NAME | HAS_COMMENT)); strings > 0; ) {
      strings -= input.get() == 0 ? 1 : 0;
    }
    skip((flags & HAS_HEADER_CRC) != 0 ? 2 : 0);
    inflater.reset();
    crc.reset();
    return Part.BODY;
  }

  private Part inflate(ByteArrayOutputStream output) throws DataFormatException {
    inflater.setInput(input);
    for (int count = inflater.inflate(block); count > 0; count = inflater.inflate(block)) {
      output.write(block, 0, count);
      crc.update(block, 0, count);
    }
    if (inflater.needsDictionary()) {
      throw new DataFormatException("Missing dictionary");
    }
    if (!inflater.finished()) {
      return Part.BODY;
    }
    return gzip ? Part.TRAILER : Part.END;
  }

  private void skip(int count) {
    input.get(new byte[count]);
  }
}
