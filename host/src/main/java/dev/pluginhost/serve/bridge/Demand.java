package dev.pluginhost.serve.bridge;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.concurrent.Cancellable;
import dev.pluginhost.base.concurrent.Lifecycle;
import dev.pluginhost.base.concurrent.Scheduler;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.masking.MaskedLogger;
import dev.pluginhost.base.platform.Text;
import dev.pluginhost.config.Setting;
import dev.pluginhost.config.Settings;
import dev.pluginhost.serve.http.Admission;
import dev.pluginhost.serve.http.HttpCall;
import dev.pluginhost.serve.http.HttpError;
import dev.pluginhost.serve.http.HttpRoute;
import jakarta.inject.Inject;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.eclipse.jetty.http.HttpStatus;
import org.slf4j.Logger;

/**
 * Ends a host that was started on demand, when nobody has used it for a while or a newer one is
 * installed. It waits for calls under way, and turns later requests away in a manner that tells
 * clients to send them to the next host.
 */
public final class Demand implements Admission, HttpRoute.Observer, HttpRoute.Group {
  private static final Logger log = MaskedLogger.of(Demand.class);

  /** The header on a refusal which says that nothing was done. */
  public static final String ENDING = "Plugin-Host-Ending";

  private final Scheduler scheduler;
  private final Lifecycle lifecycle;
  private final Duration idleExit;
  private Optional<Path> program = Optional.empty();
  private Cancellable idleTimer = Cancellable.NONE;
  private int requests;
  private int calls;
  private boolean replaced;
  private boolean ending;

  @Inject
  Demand(Scheduler scheduler, Lifecycle lifecycle, Settings settings) {
    this.scheduler = scheduler;
    this.lifecycle = lifecycle;
    idleExit = settings.duration(Setting.HOST_IDLE_EXIT);
  }

  /** From now on the host lives by demand. {@code jar} is what it runs. */
  public synchronized void follow(Path jar) {
    program = Optional.of(jar);
    reconsider();
  }

  /** Whether the host was started on demand. */
  public synchronized boolean isFollowed() {
    return program.isPresent();
  }

  @Override
  public List<HttpRoute> routes() {
    return List.of(HttpRoute.of("POST", "/api/replace", this::replace));
  }

  @Override
  public void began(String method, HttpCall call) {
    // Streams of notices never end by themselves, and their clients open them again.
    boolean isCall =
        !method.equals("GET")
            && !call.header("Mcp-Method").orElse("").equals("subscriptions/listen");
    Optional<Runnable> release = admit(isCall);
    if (release.isEmpty()) {
      call.setHeader(ENDING, "true");
      throw new HttpError(
          HttpStatus.SERVICE_UNAVAILABLE_503, "ServiceUnavailableError", "The host is stopping");
    }
    call.whenOver(release.get());
  }

  @Override
  public synchronized Optional<Runnable> admit(boolean isCall) {
    if (ending) {
      return Optional.empty();
    }
    count(1, isCall);
    return Optional.of(() -> count(-1, isCall));
  }

  /** The body names the jar that is installed now, if any is. */
  private CompletableFuture<?> replace(HttpCall call) {
    return call.json()
        .thenAccept(body -> call.respond(HttpStatus.OK_200, replaceBy(body.path("jar").asText())));
  }

  synchronized ObjectNode replaceBy(String jar) {
    replaced = program.filter(own -> !own.toString().equals(jar)).isPresent();
    return Json.object().put("onDemand", program.isPresent()).put("ending", replaced);
  }

  private synchronized void count(int change, boolean isCall) {
    requests += change;
    calls += isCall ? change : 0;
    reconsider();
  }

  private void reconsider() {
    idleTimer.cancel();
    if (replaced && calls == 0) {
      end("its program has been replaced or removed");
    } else if (program.isPresent() && requests == 0 && !idleExit.isZero()) {
      idleTimer = scheduler.schedule(idleExit, this::endIfUnused);
    }
  }

  private synchronized void endIfUnused() {
    if (requests == 0) {
      end("nothing has used it for " + Text.of(idleExit));
    }
  }

  private void end(String reason) {
    if (!ending) {
      ending = true;
      log.info("The host is ending, since {}", reason);
      lifecycle.requestStop();
    }
  }
}
