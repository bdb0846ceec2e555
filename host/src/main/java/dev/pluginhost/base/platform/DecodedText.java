package dev.pluginhost.base.platform;

import com.fasterxml.jackson.core.ErrorReportConfiguration;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamWriteConstraints;
import com.fasterxml.jackson.core.io.ContentReference;
import com.fasterxml.jackson.core.io.IOContext;
import com.fasterxml.jackson.core.json.ByteSourceJsonBootstrapper;
import com.fasterxml.jackson.core.util.BufferRecycler;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;

/**
 * A file that an editor or a shell saved in UTF-8, UTF-16 or UTF-32. Jackson tells which.
 *
 * @param mark the byte order mark, if it has one, which {@code text} is without
 */
public record DecodedText(Charset charset, String mark, String text) {
  private static final String MARK = "\uFEFF";

  /** A legacy code page is refused: it cannot be told from another, and a guess corrupts paths. */
  public static DecodedText of(byte[] bytes) throws IOException {
    Charset charset =
        Charset.forName(
            new ByteSourceJsonBootstrapper(context(), bytes, 0, bytes.length)
                .detectEncoding()
                .getJavaName());
    ByteBuffer input = ByteBuffer.wrap(bytes);
    try {
      String text = charset.newDecoder().decode(input).toString();
      String mark = text.startsWith(MARK) ? MARK : "";
      return new DecodedText(charset, mark, text.substring(mark.length()));
    } catch (CharacterCodingException e) {
      int line = new String(bytes, 0, input.position(), charset).split("\n", -1).length;
      throw new IOException(
          "line " + line + " is not valid " + charset + "; save the file as UTF-8", e);
    }
  }

  /** Other text as this was saved. */
  public byte[] encode(String other) {
    return (mark + other).getBytes(charset);
  }

  private static IOContext context() {
    return new IOContext(
        StreamReadConstraints.defaults(),
        StreamWriteConstraints.defaults(),
        ErrorReportConfiguration.defaults(),
        new BufferRecycler(),
        ContentReference.unknown(),
        false);
  }
}
