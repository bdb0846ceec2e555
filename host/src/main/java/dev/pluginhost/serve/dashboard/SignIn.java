package dev.pluginhost.serve.dashboard;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.pluginhost.base.json.Json;
import dev.pluginhost.serve.http.HttpCall;
import dev.pluginhost.serve.http.HttpError;
import java.util.concurrent.CompletableFuture;
import org.eclipse.jetty.http.HttpStatus;

/** The ways to a pass: by the admin token, or by a code that the admin token has bought. */
final class SignIn {
  private final Passes passes;

  SignIn(Passes passes) {
    this.passes = passes;
  }

  CompletableFuture<?> giveCode(HttpCall call) {
    return give(call, "code", passes.newCode());
  }

  CompletableFuture<?> givePass(HttpCall call) {
    return give(call, "pass", passes.newPass());
  }

  /** The code is in a header, so that no stranger can make the host read a body. */
  CompletableFuture<?> redeem(HttpCall call) {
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
