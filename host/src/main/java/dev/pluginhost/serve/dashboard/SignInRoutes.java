package dev.pluginhost.serve.dashboard;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.pluginhost.base.json.Json;
import dev.pluginhost.serve.http.Audience;
import dev.pluginhost.serve.http.HttpCall;
import dev.pluginhost.serve.http.HttpError;
import dev.pluginhost.serve.http.HttpRoute;
import jakarta.inject.Inject;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.eclipse.jetty.http.HttpStatus;

/** The ways to a pass: by the admin token, or by a code that the admin token has bought. */
public final class SignInRoutes implements HttpRoute.Group {
  public static final String CODE = "/api/dashboard/code";

  private final Passes passes;

  @Inject
  SignInRoutes(Passes passes) {
    this.passes = passes;
  }

  @Override
  public List<HttpRoute> routes() {
    return List.of(
        HttpRoute.of("POST", CODE, call -> give(call, "code", passes.newCode())),
        HttpRoute.of("POST", "/api/dashboard/pass", call -> give(call, "pass", passes.newPass())),
        new HttpRoute("POST", "/dashboard/sign-in", Audience.ANYONE, this::redeem));
  }

  /** The code is in a header, so that no stranger can make the host read a body. */
  private CompletableFuture<?> redeem(HttpCall call) {
    String pass =
        call.header("Dashboard-Code")
            .flatMap(passes::redeem)
            .orElseThrow(
                () ->
                    new HttpError(
                        HttpStatus.UNAUTHORIZED_401,
                        "UnauthorizedError",
                        "This link has been used, or has expired"));
    return give(call, "pass", pass);
  }

  private static CompletableFuture<?> give(HttpCall call, String key, String secret) {
    call.setHeader("Cache-Control", "no-store");
    call.respond(HttpStatus.OK_200, Json.object().put(key, secret));
    return completedFuture(null);
  }
}
