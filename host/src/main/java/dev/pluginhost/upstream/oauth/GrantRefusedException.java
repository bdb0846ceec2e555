package dev.pluginhost.upstream.oauth;

import java.io.IOException;

/** The authorization server turns a grant away, but not in words that say it is over. */
final class GrantRefusedException extends IOException {
  GrantRefusedException(String message) {
    super(message);
  }
}
