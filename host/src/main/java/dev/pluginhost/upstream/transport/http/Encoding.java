package dev.pluginhost.upstream.transport.http;

import com.google.common.base.Ascii;
import com.google.common.base.Enums;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import java.util.zip.InflaterInputStream;
import org.brotli.dec.BrotliInputStream;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;

/** The content encodings that some servers use unasked. The HTTP client itself undoes gzip. */
enum Encoding {
  DEFLATE,
  BR;

  static Optional<Encoding> of(HttpFields headers) {
    String named = headers.get(HttpHeader.CONTENT_ENCODING);
    return named == null
        ? Optional.empty()
        : Enums.getIfPresent(Encoding.class, Ascii.toUpperCase(named)).toJavaUtil();
  }

  /** Up to {@code limit} bytes of what a whole body stands for. */
  byte[] decode(byte[] body, int limit) throws IOException {
    InputStream encoded = new ByteArrayInputStream(body);
    try (InputStream decoded =
        this == BR ? new BrotliInputStream(encoded) : new InflaterInputStream(encoded)) {
      return decoded.readNBytes(limit);
    }
  }
}
