package dev.pluginhost.serve.dashboard;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.pluginhost.serve.http.HttpCall;
import dev.pluginhost.serve.http.HttpError;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.eclipse.jetty.http.HttpStatus;

/** The page's own files. They are the same for everybody, and so need no token. */
final class PageFiles {
  /** With Trusted Types and no policy, a browser refuses every way of parsing text as markup. */
  private static final String CONTENT_POLICY =
      "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self';"
          + " base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
          + " require-trusted-types-for 'script'; trusted-types 'none'";

  private static final Pattern FILE = Pattern.compile("[a-z-]+\\.([a-z]+)");
  private static final Map<String, String> TYPES =
      Map.of(
          "html", "text/html", "css", "text/css", "js", "text/javascript", "svg", "image/svg+xml");

  private PageFiles() {}

  static CompletableFuture<?> serve(HttpCall call) {
    String file = call.pathParameter("file").orElse("index.html");
    Matcher name = FILE.matcher(file);
    String type = name.matches() ? TYPES.get(name.group(1)) : null;
    try (InputStream in = type == null ? null : PageFiles.class.getResourceAsStream(file)) {
      if (in == null) {
        throw HttpError.notFound("The dashboard has no such file");
      }
      call.setHeader("Content-Security-Policy", CONTENT_POLICY);
      call.setHeader("X-Content-Type-Options", "nosniff");
      call.setHeader("Referrer-Policy", "no-referrer");
      call.setHeader("Cross-Origin-Opener-Policy", "same-origin");
      call.setHeader("Cache-Control", "no-cache");
      call.respond(HttpStatus.OK_200, type + "; charset=utf-8", in.readAllBytes());
      return completedFuture(null);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
