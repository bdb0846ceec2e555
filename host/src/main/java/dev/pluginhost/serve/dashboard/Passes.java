package dev.pluginhost.serve.dashboard;

import com.google.common.primitives.Longs;
import dev.pluginhost.base.concurrent.Cancellable;
import dev.pluginhost.base.concurrent.Scheduler;
import dev.pluginhost.serve.http.AccessToken;
import dev.pluginhost.serve.http.Audience;
import dev.pluginhost.serve.http.Grant;
import dev.pluginhost.serve.http.HttpOptions;
import jakarta.inject.Inject;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * What a browser holds instead of the admin token. A code travels in an address and works once; it
 * buys a pass, which opens the dashboard's routes and no others. Passes are signed, so they work
 * after a restart and on every replica.
 */
public final class Passes implements Grant.Issuer {
  public static final Duration CODE_LIFETIME = Duration.ofMinutes(2);
  static final Duration PASS_LIFETIME = Duration.ofHours(12);

  private static final String PASS = "dashboard.";
  private static final Grant PAGE = new Grant("dashboard", Audience.DASHBOARD, Optional.empty());

  private final AccessToken token;
  private final Scheduler scheduler;
  private final Set<String> codes = ConcurrentHashMap.newKeySet();

  @Inject
  Passes(HttpOptions options, Scheduler scheduler) {
    this.token = options.token();
    this.scheduler = scheduler;
  }

  String newCode() {
    String code = AccessToken.random().value();
    codes.add(code);
    Cancellable unused = scheduler.schedule(CODE_LIFETIME, () -> codes.remove(code));
    return code;
  }

  Optional<String> redeem(String code) {
    return codes.remove(code) ? Optional.of(newPass()) : Optional.empty();
  }

  String newPass() {
    return passUntil(scheduler.now().plus(PASS_LIFETIME).getEpochSecond());
  }

  @Override
  public Optional<Grant> recognise(String pass) {
    return expiryOf(pass).filter(scheduler.now()::isBefore).map(expiry -> PAGE);
  }

  /** Whether this is a pass whose time is up. Any other token is not. */
  boolean hasExpired(String token) {
    return expiryOf(token).filter(expiry -> !scheduler.now().isBefore(expiry)).isPresent();
  }

  private Optional<Instant> expiryOf(String pass) {
    int signature = pass.lastIndexOf('.');
    if (!pass.startsWith(PASS) || signature < PASS.length()) {
      return Optional.empty();
    }
    return Optional.ofNullable(Longs.tryParse(pass.substring(PASS.length(), signature)))
        .filter(expiry -> AccessToken.same(pass, passUntil(expiry)))
        .map(Instant::ofEpochSecond);
  }

  String passUntil(long epochSecond) {
    return PASS + epochSecond + "." + token.sign("dashboard", Long.toString(epochSecond));
  }
}
