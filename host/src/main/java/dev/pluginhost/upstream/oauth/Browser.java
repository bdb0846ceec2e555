package dev.pluginhost.upstream.oauth;

import dev.pluginhost.base.platform.Environment;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Optional;

/** Opens the user's browser. */
public final class Browser {
  private Browser() {}

  /** Tells whether a program was started; whether it shows the page cannot be known. */
  public static boolean open(Environment environment, URI url) {
    Optional<List<String>> command = command(environment, url);
    if (command.isEmpty()) {
      return false;
    }
    ProcessBuilder browser =
        new ProcessBuilder(command.get())
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.DISCARD);
    browser.environment().clear();
    browser.environment().putAll(environment.variables());
    try {
      browser.start().getOutputStream().close();
      return true;
    } catch (IOException notInstalled) {
      return false;
    }
  }

  /** No shell sees the URL, which a server has written. */
  static Optional<List<String>> command(Environment environment, URI url) {
    String address = url.toASCIIString();
    Optional<String> chosen = environment.get("BROWSER");
    if (chosen.isPresent()) {
      return Optional.of(List.of(chosen.get(), address));
    }
    return switch (environment.os()) {
      case WINDOWS -> Optional.of(List.of("rundll32", "url.dll,FileProtocolHandler", address));
      case MAC -> Optional.of(List.of("open", address));
      case LINUX ->
          environment
              .get("DISPLAY")
              .or(() -> environment.get("WAYLAND_DISPLAY"))
              .map(screen -> List.of("xdg-open", address));
    };
  }
}
