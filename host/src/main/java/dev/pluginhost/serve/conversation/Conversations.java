package dev.pluginhost.serve.conversation;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.collect.Sets;
import dev.pluginhost.base.concurrent.Cancellable;
import dev.pluginhost.base.concurrent.Futures;
import dev.pluginhost.base.concurrent.Scheduler;
import dev.pluginhost.plugin.hooks.HookPipeline;
import dev.pluginhost.plugin.hooks.Need;
import dev.pluginhost.project.Project;
import dev.pluginhost.project.ProjectObserver;
import dev.pluginhost.project.ProjectView;
import jakarta.inject.Inject;
import java.time.Duration;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The conversations that are under way. Agents give a hook too little time at their exit, or none,
 * so a conversation also ends with the process that it lives in.
 */
final class Conversations implements ProjectObserver {
  static final int MAX_CONVERSATIONS = 1000;
  static final Duration LOOK_FOR_ENDS = Duration.ofSeconds(1);

  private static final Set<Need> EVERYTHING = Sets.immutableEnumSet(EnumSet.allOf(Need.class));

  /**
   * How an agent names its conversation.
   *
   * @param gated whether it reads the files of the {@link Gate}s
   */
  record Identity(
      String session,
      Optional<ProcessHandle> process,
      boolean gated,
      HookQuestions.Placement placement) {
    boolean isAlive() {
      return process.map(ProcessHandle::isAlive).orElse(true);
    }
  }

  private static final class Open {
    final Identity identity;
    final Project project;
    final Conversation conversation;
    Set<Need> written = EVERYTHING;
    CompletableFuture<Void> writing = completedFuture(null);
    Cancellable placement = Cancellable.NONE;

    Open(Identity identity, Project project, HookPipeline hooks) {
      this.identity = identity;
      this.project = project;
      this.conversation = new Conversation(identity.session(), hooks);
    }
  }

  private final GateFiles gates;
  private final Scheduler scheduler;
  private final Map<String, Open> open = new LinkedHashMap<>(16, 0.75f, true);
  private final Map<Long, String> latest = new ConcurrentHashMap<>();
  private boolean looking;

  @Inject
  Conversations(GateFiles gates, Scheduler scheduler) {
    this.gates = gates;
    this.scheduler = scheduler;
  }

  /** The conversation, which begins now if this host has not heard of it in this project. */
  CompletableFuture<Conversation> join(Identity identity, Project project, HookPipeline hooks) {
    Open entry = entry(identity, project, hooks);
    entry.identity.process().ifPresent(process -> latest.put(process.pid(), identity.session()));
    return Futures.then(
        entry.conversation.begun(), begun -> updateGates(entry, hooks).thenApply(written -> begun));
  }

  Optional<String> latestOf(long pid) {
    return Optional.ofNullable(latest.get(pid));
  }

  synchronized void end(String session) {
    Optional.ofNullable(open.get(session)).ifPresent(this::end);
  }

  @Override
  public synchronized void onView(Project project, ProjectView view) {
    for (Open entry : in(project)) {
      var unused = updateGates(entry, view.hooks());
    }
  }

  @Override
  public synchronized void onClosed(Project project) {
    in(project).forEach(this::forget);
  }

  private Open entry(Identity identity, Project project, HookPipeline hooks) {
    Open entry;
    synchronized (this) {
      Open known = open.get(identity.session());
      if (known != null && known.project.equals(project) && known.identity.isAlive()) {
        return known;
      }
      if (known != null) {
        end(known);
      } else if (open.size() == MAX_CONVERSATIONS) {
        end(open.values().iterator().next());
      }
      entry = new Open(identity, project, hooks);
      open.put(identity.session(), entry);
      lookLater();
    }
    if (identity.gated()) {
      // With trust come other plugins, of which this project's gates know nothing.
      watch(entry, identity.placement().watch(() -> end(entry)));
    }
    return entry;
  }

  private synchronized void watch(Open entry, Cancellable placement) {
    if (isOpen(entry)) {
      entry.placement = placement;
    } else {
      placement.cancel();
    }
  }

  private synchronized CompletableFuture<Void> updateGates(Open entry, HookPipeline hooks) {
    if (entry.identity.gated() && isOpen(entry)) {
      write(entry, hooks.needs());
    }
    return entry.writing;
  }

  private void write(Open entry, Set<Need> needs) {
    if (!needs.equals(entry.written)) {
      entry.written = needs;
      entry.writing = gates.set(entry.identity.session(), needs);
    }
  }

  private synchronized void end(Open entry) {
    if (isOpen(entry)) {
      forget(entry);
      entry.conversation.end();
    }
  }

  private void forget(Open entry) {
    open.remove(entry.identity.session());
    latest.values().removeIf(entry.identity.session()::equals);
    entry.placement.cancel();
    write(entry, EVERYTHING);
  }

  private void lookLater() {
    if (!looking && !open.isEmpty()) {
      looking = true;
      scheduler.schedule(LOOK_FOR_ENDS, this::endAbandoned);
    }
  }

  private synchronized void endAbandoned() {
    for (Open entry : List.copyOf(open.values())) {
      if (!entry.identity.isAlive()) {
        end(entry);
      }
    }
    looking = false;
    lookLater();
  }

  private boolean isOpen(Open entry) {
    return open.containsValue(entry);
  }

  private List<Open> in(Project project) {
    return open.values().stream().filter(entry -> entry.project.equals(project)).toList();
  }
}
