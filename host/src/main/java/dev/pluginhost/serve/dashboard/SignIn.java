package dev.pluginhost.serve.dashboard;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.Streams;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.serve.activity.Activity;
import dev.pluginhost.serve.activity.ScopeActivity;
import dev.pluginhost.serve.http.HttpCall;
import dev.pluginhost.serve.http.HttpError;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.eclipse.jetty.http.HttpStatus;

/** The ways to a pass: by the admin token, or by a code that the admin token has bought. */
final class SignIn {
  private final Passes passes;
  private final Activity activity;

  /** By code, the scope that its page is to show first. So no directory stands in the link. */
  private final Cache<String, ObjectNode> firstShown =
      CacheBuilder.newBuilder().expireAfterWrite(Passes.CODE_LIFETIME).build();

  SignIn(Passes passes, Activity activity) {
    this.passes = passes;
    this.activity = activity;
  }

  /** The body may name a scope, by its {@code directory} and {@code kind}. */
  CompletableFuture<?> giveCode(HttpCall call) {
    return call.json()
        .exceptionally(noBody -> Json.object())
        .thenCompose(
            wanted -> {
              String code = passes.newCode();
              find(wanted).ifPresent(scope -> firstShown.put(code, Overview.identify(scope)));
              return give(call, Json.object().put("code", code));
            });
  }

  CompletableFuture<?> givePass(HttpCall call) {
    return give(call, Json.object().put("pass", passes.newPass()));
  }

  /** The code is in a header, so that no stranger can make the host read a body. */
  CompletableFuture<?> redeem(HttpCall call) {
    String code = call.header("Dashboard-Code").orElse("");
    String pass =
        passes
            .redeem(code)
            .orElseThrow(
                () ->
                    new HttpError(
                        HttpStatus.UNAUTHORIZED_401,
                        "UnauthorizedError",
                        "This link has been used, or has expired"));
    return give(
        call, Json.object().put("pass", pass).set("scope", firstShown.asMap().remove(code)));
  }

  private Optional<ScopeActivity> find(JsonNode wanted) {
    return Streams.findLast(
        activity.scopes().stream()
            .filter(scope -> scope.project().kind().label().equals(wanted.path("kind").asText()))
            .filter(
                scope ->
                    scope
                        .project()
                        .directory()
                        .toString()
                        .equals(wanted.path("directory").asText())));
  }

  private static CompletableFuture<?> give(HttpCall call, ObjectNode secret) {
    call.setHeader("Cache-Control", "no-store");
    call.respond(HttpStatus.OK_200, secret);
    return completedFuture(null);
  }
}
