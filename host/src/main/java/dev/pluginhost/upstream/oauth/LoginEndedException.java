package dev.pluginhost.upstream.oauth;

import java.io.IOException;

/** The authorization server says that the grant is over, so that no retry can help. */
final class LoginEndedException extends IOException {
  LoginEndedException(String message) {
    super(message);
  }
}
