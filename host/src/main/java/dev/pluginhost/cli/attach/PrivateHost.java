package dev.pluginhost.cli.attach;

import dev.pluginhost.app.ProcessHost;
import dev.pluginhost.base.masking.MaskedLogger;
import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.cli.client.HostClient;
import dev.pluginhost.serve.http.AccessToken;
import dev.pluginhost.serve.http.HostRecord;
import dev.pluginhost.serve.http.HttpOptions;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Path;
import java.util.Optional;
import java.util.logging.Level;
import org.slf4j.Logger;

/** A host inside this process and for it alone, which needs no file to be found by. */
final class PrivateHost {
  private static final Logger log = MaskedLogger.of(PrivateHost.class);

  private PrivateHost() {}

  /** It ends with the process. */
  static HostClient start(Environment user, String reason) throws IOException {
    AccessToken token = AccessToken.random();
    HttpOptions http = new HttpOptions(InetAddress.getLoopbackAddress(), 0, token, true, false);
    // A host trusts the folder that it starts in, and the state folder may not even exist.
    Environment environment = user.in(Path.of(System.getProperty("java.home")));
    HostRecord host = ProcessHost.create(environment, Optional.of(http), Level.INFO).listen(false);
    log.warn("{}. This agent has a host of its own", reason);
    return HostClient.connect(host, token);
  }
}
