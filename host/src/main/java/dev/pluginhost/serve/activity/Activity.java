package dev.pluginhost.serve.activity;

import dev.pluginhost.base.concurrent.Scheduler;
import dev.pluginhost.base.platform.Secrets;
import dev.pluginhost.project.CallReport;
import dev.pluginhost.project.Project;
import dev.pluginhost.project.ProjectObserver;
import dev.pluginhost.project.ProjectView;
import jakarta.inject.Inject;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The record of each scope that is open. A scope's record goes when it closes. */
public final class Activity implements ProjectObserver {
  private final Scheduler clock;
  private final Secrets secrets;
  private final Map<Project, ScopeActivity> scopes = new ConcurrentHashMap<>();

  @Inject
  Activity(Scheduler clock, Secrets secrets) {
    this.clock = clock;
    this.secrets = secrets;
  }

  /** By directory. */
  public List<ScopeActivity> scopes() {
    return scopes.values().stream()
        .sorted(
            Comparator.comparing((ScopeActivity scope) -> scope.project().directory())
                .thenComparing(ScopeActivity::kind))
        .toList();
  }

  @Override
  public void onView(Project project, ProjectView view) {
    ScopeActivity scope = scopes.get(project);
    (scope == null ? open(project) : scope).onView(view);
  }

  @Override
  public void onUnserved(Project project) {
    if (!scopes.containsKey(project)) {
      open(project);
    }
  }

  @Override
  public void onCall(Project project, CallReport call) {
    ScopeActivity scope = scopes.get(project);
    if (scope != null) {
      scope.onCall(call);
    }
  }

  @Override
  public void onClosed(Project project) {
    scopes.remove(project);
  }

  /** Several agents in one directory are numbered, so that no two scopes have the same labels. */
  private synchronized ScopeActivity open(Project project) {
    List<String> taken =
        scopes.values().stream()
            .filter(other -> other.project().directory().equals(project.directory()))
            .map(ScopeActivity::kind)
            .toList();
    String label = project.kind().label();
    for (int number = 2; taken.contains(label); number++) {
      label = project.kind().label() + "-" + number;
    }
    ScopeActivity scope = new ScopeActivity(project, label, clock, secrets);
    scopes.put(project, scope);
    return scope;
  }
}
