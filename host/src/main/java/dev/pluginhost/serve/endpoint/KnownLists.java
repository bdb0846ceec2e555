package dev.pluginhost.serve.endpoint;

import dev.pluginhost.base.concurrent.Cancellable;
import dev.pluginhost.project.Toolbox;
import dev.pluginhost.project.catalogue.ToolTable;
import dev.pluginhost.protocol.message.ListKind;
import java.util.Arrays;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** The lists as one agent knows them, so that it is told of a change exactly when there is one. */
final class KnownLists {
  private final Map<ListKind, String> digests = new ConcurrentHashMap<>();

  /** Announced and not fetched since, perhaps because the stream was dead already. */
  private final Set<ListKind> unfetched = ConcurrentHashMap.newKeySet();

  private final boolean resumed;

  /** An agent that is {@code resumed} got its lists from an earlier host. */
  KnownLists(boolean resumed) {
    this.resumed = resumed;
  }

  void noteAll(Toolbox toolbox) {
    Arrays.stream(ListKind.values())
        .forEach(kind -> toolbox.listNow(kind).ifPresent(table -> note(kind, table)));
  }

  void note(ListKind kind, ToolTable table) {
    unfetched.remove(kind);
    digests.put(kind, table.digest());
  }

  /** The agent asked and was refused, so any list is news to it. */
  void noteRefusal(ListKind kind) {
    digests.put(kind, "");
  }

  /**
   * Gives {@code announce} the method of a notification whenever one of these lists comes to
   * differ.
   */
  Cancellable watch(Toolbox toolbox, Collection<ListKind> kinds, Consumer<String> announce) {
    Consumer<Set<ListKind>> check =
        owed ->
            kinds.stream()
                .filter(kind -> takeChange(toolbox, kind) || owed.contains(kind))
                .map(ListKind::changeNotification)
                .distinct()
                .toList()
                .forEach(announce);
    Set<ListKind> missed = Set.copyOf(unfetched);
    Cancellable subscription = toolbox.project().subscribe(() -> check.accept(Set.of()));
    check.accept(missed);
    return subscription;
  }

  private boolean takeChange(Toolbox toolbox, ListKind kind) {
    Optional<String> current = toolbox.listNow(kind).map(ToolTable::digest);
    if (current.isEmpty()) {
      return false;
    }
    Optional<String> known =
        Optional.ofNullable(digests.put(kind, current.get()))
            .or(() -> resumed ? toolbox.inheritedDigest(kind) : Optional.empty());
    boolean changed = known.isPresent() && !known.equals(current);
    if (changed) {
      unfetched.add(kind);
    }
    return changed;
  }
}
