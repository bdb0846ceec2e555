package dev.pluginhost.project;

import com.google.common.collect.ImmutableMap;
import dev.pluginhost.base.concurrent.Cancellable;
import dev.pluginhost.project.catalogue.CatalogueStore;
import dev.pluginhost.project.catalogue.ScopeMemory;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** A scope's {@link ScopeMemory}: as the last run left it, and as this one will. */
final class Recollection {
  /** Servers and tokens come and go, and each leaves the digests of its lists behind. */
  static final int MAX_LISTS = 4096;

  private final String scope;
  private final CatalogueStore store;

  /** The list that was shown the longest ago comes first. */
  private final Map<String, String> lists = new LinkedHashMap<>();

  private Map<String, String> inheritedLists = Map.of();
  private Map<String, String> pluginServers = Map.of();
  private Cancellable claim = Cancellable.NONE;

  Recollection(String scope, CatalogueStore store) {
    this.scope = scope;
    this.store = store;
  }

  synchronized void load() {
    claim = store.claimScope(scope);
    ScopeMemory inherited = store.recall(scope);
    pluginServers = inherited.pluginServers();
    inherited.listDigests().forEach(this::putList);
    inheritedLists = Map.copyOf(lists);
  }

  synchronized void close() {
    claim.cancel();
  }

  synchronized Map<String, String> pluginServers() {
    return pluginServers;
  }

  synchronized Optional<String> inheritedList(String endpoint) {
    return Optional.ofNullable(inheritedLists.get(endpoint));
  }

  synchronized boolean hasList(String endpoint) {
    return lists.containsKey(endpoint);
  }

  synchronized void notePluginServers(Map<String, String> keys) {
    if (!keys.equals(pluginServers)) {
      pluginServers = keys;
      save();
    }
  }

  synchronized void noteList(String endpoint, String digest) {
    if (putList(endpoint, digest)) {
      save();
    }
  }

  /** Returns whether this is news. */
  private boolean putList(String endpoint, String digest) {
    String before = lists.remove(endpoint);
    lists.put(endpoint, digest);
    if (lists.size() > MAX_LISTS) {
      lists.remove(lists.keySet().iterator().next());
    }
    return !digest.equals(before);
  }

  private void save() {
    store.remember(scope, new ScopeMemory(pluginServers, ImmutableMap.copyOf(lists)));
  }
}
