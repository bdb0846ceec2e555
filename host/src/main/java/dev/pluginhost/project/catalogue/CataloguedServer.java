package dev.pluginhost.project.catalogue;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Sets;
import dev.pluginhost.api.transport.TransportProvider;
import dev.pluginhost.base.concurrent.Cancellable;
import dev.pluginhost.base.masking.MaskedLogger;
import dev.pluginhost.config.Launch;
import dev.pluginhost.protocol.message.ListKind;
import dev.pluginhost.upstream.connection.Listing;
import dev.pluginhost.upstream.supervisor.ManagedServer;
import dev.pluginhost.upstream.supervisor.ServerState;
import dev.pluginhost.upstream.supervisor.ServerStatus;
import java.util.EnumMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/**
 * A server together with what it is last known to offer. Confined to its scope's queue, but for
 * {@link #server}.
 */
public final class CataloguedServer {
  private static final Logger log = MaskedLogger.of(CataloguedServer.class);

  private final String name;
  private final ManagedServer server;
  private final CatalogueStore store;
  private Set<String> warned = Set.of();
  private String key = "";
  private Cancellable claim = Cancellable.NONE;
  private Optional<Offering> known = Optional.empty();

  /** Whether {@link #known} came from an earlier entry, and stands in until this one has listed. */
  private boolean carriedOver;

  private Map<ListKind, List<Route>> routes = Map.of();
  private @Nullable Listing absorbed;

  public CataloguedServer(String name, ManagedServer server, CatalogueStore store) {
    this.name = name;
    this.server = server;
    this.store = store;
  }

  /**
   * One server at one moment.
   *
   * @param offering empty if nothing is known of it
   * @param listed what agents see now; a list is the same instance for as long as it does not
   *     change
   */
  public record View(
      String name,
      ServerStatus status,
      Optional<Offering> offering,
      Map<ListKind, List<Route>> listed,
      ManagedServer server) {
    public List<Route> routes(ListKind kind) {
      return listed.getOrDefault(kind, List.of());
    }

    /** The tools. */
    public List<Route> routes() {
      return routes(ListKind.TOOLS);
    }

    /** Whether it is on, and has declared this capability. */
    public boolean declares(String capability) {
      return status.state().listsTools()
          && offering.filter(known -> known.capabilities().has(capability)).isPresent();
    }

    public Forwarder forwarder() {
      return new Forwarder(name, server);
    }
  }

  public ManagedServer server() {
    return server;
  }

  public void run(Launch launch, TransportProvider provider, boolean enabled) {
    recall(launch.catalogueKey(), launch.secrets());
    boolean toolsKnown = known.isPresent() && !carriedOver;
    server.configure(new ManagedServer.Plan.Run(launch, provider, toolsKnown, enabled));
  }

  /**
   * Lists what is saved under {@code catalogueKey} while a plugin that the server needs is loading.
   */
  public void awaitPlugins(String catalogueKey, List<String> secrets, boolean enabled) {
    recall(catalogueKey, secrets);
    server.configure(new ManagedServer.Plan.Hold(ServerState.PENDING, Optional.empty(), enabled));
  }

  public void hold(ServerState state, String reason, boolean enabled) {
    server.configure(new ManagedServer.Plan.Hold(state, Optional.of(reason), enabled));
  }

  /** Ends the server for good. Calls that were sent finish. */
  public void remove() {
    claim.cancel();
    server.remove();
  }

  /** Ends the server for good, and its open calls now. */
  public void shutDown() {
    claim.cancel();
    server.shutDown();
  }

  /** Takes in what the server has listed since the last look, and saves it if it is new. */
  public View look() {
    ManagedServer.Snapshot now = server.snapshot();
    Optional<Launch> launch = now.launch().filter(running -> running.catalogueKey().equals(key));
    if (launch.isPresent()) {
      now.status().listing().ifPresent(listing -> absorb(listing, launch.get()));
    }
    return new View(
        name, now.status(), known, now.status().state().listsTools() ? routes : Map.of(), server);
  }

  /** What was loaded before the entry's secrets were known is loaded again with them. */
  private void recall(String catalogueKey, List<String> secrets) {
    if (!catalogueKey.equals(key)) {
      key = catalogueKey;
      claim.cancel();
      claim = store.claim(key);
      load(secrets);
    } else if (known.isPresent() && absorbed == null && !secrets.isEmpty()) {
      load(secrets);
    }
  }

  private void load(List<String> secrets) {
    absorbed = null;
    Optional<Offering> saved = store.load(key, secrets);
    carriedOver = saved.isEmpty() && known.isPresent();
    saved.ifPresent(this::adopt);
  }

  @SuppressWarnings(
      "ReferenceEquality") // The same instance spares the work; an equal one is handled below.
  private void absorb(Listing listing, Launch launch) {
    if (listing == absorbed) {
      return;
    }
    absorbed = listing;
    Offering before = known.orElse(Offering.NONE);
    Set<String> problems = new LinkedHashSet<>();
    // An earlier entry's list is not saved as this one's: it may repeat that entry's secrets.
    Offering offering =
        Offering.of(
            listing, carriedOver ? before.without(listing.missing()) : before, problems::add);
    Sets.difference(problems, warned)
        .forEach(problem -> log.warn("Server \"{}\": {}", name, problem));
    warned = problems;
    if (adopt(offering) || carriedOver) {
      store.save(launch, offering);
    }
    carriedOver = false;
  }

  private boolean adopt(Offering next) {
    if (known.filter(next::equals).isPresent()) {
      return false;
    }
    Forwarder forwarder = new Forwarder(name, server);
    Map<ListKind, List<Route>> nextRoutes = new EnumMap<>(ListKind.class);
    for (ListKind kind : ListKind.values()) {
      List<ObjectNode> items = next.list(kind);
      boolean same = items.equals(known.orElse(Offering.NONE).list(kind));
      nextRoutes.put(
          kind,
          same
              ? routes.getOrDefault(kind, List.of())
              : items.stream().map(item -> forwarder.routeTo(kind, item)).toList());
    }
    known = Optional.of(next);
    routes = nextRoutes;
    return true;
  }
}
