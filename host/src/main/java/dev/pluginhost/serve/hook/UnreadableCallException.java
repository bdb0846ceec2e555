package dev.pluginhost.serve.hook;

import java.io.IOException;

/** The fault is in the model's call, which it can mend, and not in the host. */
final class UnreadableCallException extends IOException {
  UnreadableCallException(String reason) {
    super(reason);
  }
}
