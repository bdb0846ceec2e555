package dev.pluginhost.runtime.binding;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.net.InetAddresses;
import java.net.IDN;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Text encodings and byte loops, which are far too slow in interpreted JavaScript. */
final class TextBinding implements Binding {
  /** Takes Node's canonical encoding names, and is as lenient as {@code Buffer.from}. */
  @Exposed
  byte[] encode(String text, String encoding) {
    return switch (encoding) {
      case "utf8" -> utf8(text);
      case "hex" -> parseHex(text);
      case "base64", "base64url" -> parseBase64(text);
      case "utf16le" -> {
        ByteBuffer bytes = ByteBuffer.allocate(text.length() * 2).order(ByteOrder.LITTLE_ENDIAN);
        bytes.asCharBuffer().put(text);
        yield bytes.array();
      }
      default -> {
        byte[] bytes = new byte[text.length()];
        for (int i = 0; i < bytes.length; i++) {
          bytes[i] = (byte) text.charAt(i);
        }
        yield bytes;
      }
    };
  }

  @Exposed
  String decode(byte[] bytes, String encoding) {
    return switch (encoding) {
      case "utf8" -> new String(bytes, UTF_8);
      case "hex" -> HexFormat.of().formatHex(bytes);
      case "base64" -> Base64.getEncoder().encodeToString(bytes);
      case "base64url" -> Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
      case "utf16le" ->
          ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).asCharBuffer().toString();
      case "ascii" -> {
        for (int i = 0; i < bytes.length; i++) {
          bytes[i] &= 0x7f;
        }
        yield new String(bytes, ISO_8859_1);
      }
      default -> new String(bytes, ISO_8859_1);
    };
  }

  @Exposed
  int utf8Length(String text) {
    return utf8(text).length;
  }

  /** Escapes control characters, everything beyond ASCII, and the reserved characters. */
  @Exposed
  String percentEncode(String text, String reserved) {
    StringBuilder encoded = new StringBuilder(text.length());
    for (byte each : utf8(text)) {
      if (each < ' ' || each > '~' || reserved.indexOf(each) >= 0) {
        HexFormat.of().withUpperCase().toHexDigits(encoded.append('%'), each);
      } else {
        encoded.append((char) each);
      }
    }
    return encoded.toString();
  }

  @Exposed
  int compare(byte[] left, byte[] right) {
    return Integer.signum(Arrays.compareUnsigned(left, right));
  }

  @Exposed
  int indexOf(byte[] bytes, byte[] wanted, int from, boolean backwards) {
    String all = new String(bytes, ISO_8859_1);
    String part = new String(wanted, ISO_8859_1);
    return backwards ? all.lastIndexOf(part, from) : all.indexOf(part, from);
  }

  @Exposed
  Decoder decoder(String charset, boolean fatal) {
    return new Decoder(Charset.forName(charset), fatal);
  }

  @Exposed
  @Nullable String domainToAscii(String domain) {
    try {
      return IDN.toASCII(domain, IDN.ALLOW_UNASSIGNED).toLowerCase(Locale.ROOT);
    } catch (IllegalArgumentException e) {
      return null;
    }
  }

  @Exposed
  String domainToUnicode(String domain) {
    return IDN.toUnicode(domain, IDN.ALLOW_UNASSIGNED);
  }

  /** The shortest form of an IPv6 address, or null if the text is not one. */
  @Exposed
  @Nullable String normalizeIpv6(String address) {
    if (!address.contains(":") || address.contains("%") || !InetAddresses.isInetAddress(address)) {
      return null;
    }
    InetAddress parsed = InetAddresses.forString(address);
    ByteBuffer bytes = ByteBuffer.wrap(parsed.getAddress());
    // Java turns an IPv4-mapped address into an IPv4 one.
    return bytes.capacity() == 4
        ? "::ffff:%x:%x".formatted(bytes.getShort(), bytes.getShort())
        : Addresses.format(parsed);
  }

  /** As {@link String#getBytes}, but a lone surrogate becomes U+FFFD instead of a question mark. */
  static byte[] utf8(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (Character.isSurrogate(text.charAt(i))) {
        int[] points =
            text.codePoints().map(c -> c >= 0xd800 && c <= 0xdfff ? 0xfffd : c).toArray();
        return new String(points, 0, points.length).getBytes(UTF_8);
      }
    }
    return text.getBytes(UTF_8);
  }

  private static byte[] parseHex(String text) {
    int digits = 0;
    while (digits < text.length() && HexFormat.isHexDigit(text.charAt(digits))) {
      digits++;
    }
    return HexFormat.of().parseHex(text, 0, digits - digits % 2);
  }

  private static byte[] parseBase64(String text) {
    StringBuilder digits = new StringBuilder(text.length());
    for (int i = 0; i < text.length() && text.charAt(i) != '='; i++) {
      char c = text.charAt(i);
      if (c == '-' || c == '_') {
        digits.append(c == '-' ? '+' : '/');
      } else if (c == '+' || c == '/' || (c < 0x80 && Character.isLetterOrDigit(c))) {
        digits.append(c);
      }
    }
    if (digits.length() % 4 == 1) {
      digits.setLength(digits.length() - 1);
    }
    return Base64.getDecoder().decode(digits.toString());
  }

  /** Decodes a stream of chunks that may end in the middle of a character. */
  static final class Decoder implements Binding {
    private final CharsetDecoder decoder;
    private final boolean fatal;
    private final boolean codePage;
    private ByteBuffer unfinished = ByteBuffer.allocate(0);

    Decoder(Charset charset, boolean fatal) {
      this.decoder = charset.newDecoder();
      this.fatal = fatal;
      this.codePage = charset.name().matches("windows-125.|x-windows-874");
    }

    @Exposed
    String decode(byte[] bytes, boolean last) throws CharacterCodingException {
      ByteBuffer input =
          ByteBuffer.allocate(unfinished.remaining() + bytes.length)
              .put(unfinished)
              .put(bytes)
              .flip();
      CharBuffer output =
          CharBuffer.allocate((int) Math.ceil(input.limit() * (double) decoder.maxCharsPerByte()));
      CoderResult result = decoder.decode(input, output, last);
      while (result.isError() && mend(input, output, result.length())) {
        result = decoder.decode(input, output, last);
      }
      if (last || result.isError()) {
        decoder.reset();
      } else {
        unfinished = input;
      }
      if (result.isError()) {
        result.throwException();
      }
      return output.flip().toString();
    }

    /** Passes over bytes that Java cannot decode, as the Encoding Standard does. */
    private boolean mend(ByteBuffer input, CharBuffer output, int length) {
      int first = Byte.toUnsignedInt(input.get(input.position()));
      // The gaps among the control characters of a Windows code page stand for themselves.
      boolean gap = codePage && first < 0xa0;
      if (fatal && !gap) {
        return false;
      }
      output.put(gap ? (char) first : '\ufffd');
      input.position(input.position() + length);
      return true;
    }
  }
}
