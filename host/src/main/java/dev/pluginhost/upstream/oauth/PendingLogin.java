package dev.pluginhost.upstream.oauth;

import dev.pluginhost.base.platform.Secrets;
import dev.pluginhost.base.platform.Text;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;

/** A login that is under way. Its futures fail with a message that is fit to show. */
public final class PendingLogin {
  private final LoginFlow flow;
  private final Secrets secrets;
  private final CompletableFuture<URI> address = new CompletableFuture<>();
  private final CompletableFuture<List<String>> done = new CompletableFuture<>();
  private volatile Predicate<String> pasted = tooEarly -> false;

  PendingLogin(LoginFlow flow, Secrets secrets) {
    this.flow = flow;
    this.secrets = secrets;
  }

  /** The http or https address at which the user logs in. */
  public CompletableFuture<URI> address() {
    return address.copy();
  }

  /** The scopes that were asked for, once the tokens are stored. The user has ten minutes. */
  public CompletableFuture<List<String>> done() {
    return done.copy();
  }

  /** Takes the address that a browser on another machine ended at, and tells whether it fits. */
  public boolean paste(String redirectAddress) {
    return pasted.test(redirectAddress);
  }

  void abandon(String reason) {
    flow.abandon(reason);
  }

  void run() {
    try {
      done.complete(flow.run(this::invite).scopes());
    } catch (IOException | RuntimeException e) {
      IOException shown = new IOException(secrets.mask(Text.oneLine(Text.of(e))));
      address.completeExceptionally(shown);
      done.completeExceptionally(shown);
    }
  }

  private void invite(URI url, Predicate<String> takesAddress) {
    pasted = takesAddress;
    address.complete(url);
  }
}
