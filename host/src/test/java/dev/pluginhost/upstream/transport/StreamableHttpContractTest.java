package dev.pluginhost.upstream.transport;

import dev.pluginhost.testkit.StreamableHttpServer;
import dev.pluginhost.testkit.WireServer;
import java.io.IOException;

class StreamableHttpContractTest extends BuiltInContract {
  StreamableHttpContractTest() {
    super("http");
  }

  @Override
  protected WireServer listen(WireServer.Handler handler) throws IOException {
    return new StreamableHttpServer(handler);
  }

  @Override
  protected boolean holdsAConnection() {
    return false;
  }
}
