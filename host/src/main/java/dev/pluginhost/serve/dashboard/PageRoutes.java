package dev.pluginhost.serve.dashboard;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.pluginhost.serve.http.Audience;
import dev.pluginhost.serve.http.HttpCall;
import dev.pluginhost.serve.http.HttpError;
import dev.pluginhost.serve.http.HttpRoute;
import jakarta.inject.Inject;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.eclipse.jetty.http.HttpStatus;

/** The page's own files. They are the same for everybody, and so need no token. */
public final class PageRoutes implements HttpRoute.Group {
  public static final String PAGE = "/dashboard";

  /** With Trusted Types and no policy, a browser refuses every way of parsing text as markup. */
  private static final String CONTENT_POLICY =
      "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self';"
          + " base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
          + " require-trusted-types-for 'script'; trusted-types 'none'";

  private static final Pattern FILE = Pattern.compile("[a-z-]+\\.([a-z]+)");
  private static final Map<String, String> TYPES =
      Map.of(
          "html", "text/html", "css", "text/css", "js", "text/javascript", "svg", "image/svg+xml");

  @Inject
  PageRoutes() {}

  @Override
  public List<HttpRoute> routes() {
    return List.of(
        new HttpRoute("GET", PAGE, Audience.ANYONE, call -> serve(call, "index.html")),
        new HttpRoute(
            "GET",
            PAGE + "/{file}",
            Audience.ANYONE,
            call -> serve(call, call.pathParameter("file").orElseThrow())));
  }

  private static CompletableFuture<?> serve(HttpCall call, String file) {
    Matcher name = FILE.matcher(file);
    String type = name.matches() ? TYPES.get(name.group(1)) : null;
    try (InputStream in = type == null ? null : PageRoutes.class.getResourceAsStream(file)) {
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
