package dev.pluginhost.runtime.modules;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Strings;
import com.google.common.escape.Escaper;
import com.google.common.net.PercentEscaper;
import java.io.File;
import java.net.URLDecoder;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * {@code file:} URLs as scripts write them. {@link java.net.URI} refuses the common {@code
 * "file://" + path} if the path has a space, a backslash or a drive.
 */
final class FileUrls {
  private static final boolean WINDOWS = File.separatorChar == '\\';
  private static final Escaper AS_PATH = new PercentEscaper("-._~!$&'()*+,;=:@/[]^|", false);
  private static final Pattern PARTS =
      Pattern.compile("file:(?://(?![A-Za-z]:)(?:localhost(?=/)|([^/]*))|//)?([^#]*).*");
  private static final Pattern LITERAL_PERCENT = Pattern.compile("%(?!\\p{XDigit}{2})");

  private FileUrls() {}

  /** As {@code pathToFileURL} has it. {@link Path#toUri} escapes differently on each system. */
  static String of(Path file) {
    String path = AS_PATH.escape(file.toString().replace(File.separatorChar, '/'));
    return (path.startsWith("//") ? "file:" : path.startsWith("/") ? "file://" : "file:///") + path;
  }

  /**
   * The path that a URL without a query names.
   *
   * @throws IllegalArgumentException if it names none
   */
  static String toPath(String url) {
    return toPath(url, WINDOWS);
  }

  static String toPath(String url, boolean windows) {
    Matcher parts = PARTS.matcher(url.replace('\\', '/'));
    if (!parts.matches()) {
      throw new IllegalArgumentException("Not a file URL: " + url);
    }
    String host = Strings.nullToEmpty(parts.group(1));
    String escaped = LITERAL_PERCENT.matcher(parts.group(2)).replaceAll("%25").replace("+", "%2B");
    String path = URLDecoder.decode(escaped, UTF_8);
    if (windows) {
      return (host.isEmpty() ? path.replaceFirst("^/(?=[A-Za-z]:)", "") : "//" + host + path)
          .replace('/', '\\');
    }
    if (!host.isEmpty()) {
      throw new IllegalArgumentException("A file on another machine: " + url);
    }
    return path;
  }
}
