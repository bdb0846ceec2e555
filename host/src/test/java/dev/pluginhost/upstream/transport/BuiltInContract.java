package dev.pluginhost.upstream.transport;

import dev.pluginhost.api.transport.TransportProvider;
import dev.pluginhost.testing.World;
import dev.pluginhost.testkit.TransportContract;
import jakarta.inject.Inject;
import java.io.IOException;
import java.util.Set;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;

/** The transport authors' contract, on a provider as the host wires it. */
abstract class BuiltInContract extends TransportContract {
  private static World world;
  private static Providers builtIn;

  private final String scheme;

  BuiltInContract(String scheme) {
    this.scheme = scheme;
  }

  record Providers(Set<TransportProvider> all) {
    @Inject
    Providers {}
  }

  @BeforeAll
  static void startHost() {
    world = new World();
    builtIn = world.start(binder -> binder.bind(Providers.class)).get(Providers.class);
  }

  @AfterAll
  static void stopHost() throws IOException {
    world.close();
  }

  @Override
  protected TransportProvider provider() {
    return builtIn.all().stream()
        .filter(provider -> provider.schemes().contains(scheme))
        .findFirst()
        .orElseThrow();
  }
}
