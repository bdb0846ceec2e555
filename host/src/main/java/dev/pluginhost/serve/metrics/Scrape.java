package dev.pluginhost.serve.metrics;

import dev.pluginhost.base.platform.HostIdentity;
import dev.pluginhost.plugin.PluginStatus;
import dev.pluginhost.project.CallReport;
import dev.pluginhost.project.ProjectView;
import dev.pluginhost.project.catalogue.CataloguedServer;
import dev.pluginhost.serve.activity.CallTotals;
import dev.pluginhost.serve.activity.Histogram;
import dev.pluginhost.serve.activity.ScopeActivity;
import dev.pluginhost.upstream.supervisor.ServerState;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmThreadMetrics;
import io.micrometer.core.instrument.binder.system.FileDescriptorMetrics;
import io.micrometer.core.instrument.binder.system.ProcessorMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.prometheus.metrics.model.snapshots.ClassicHistogramBuckets;
import io.prometheus.metrics.model.snapshots.HistogramSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.Unit;
import java.util.List;
import java.util.Locale;

/** One scrape. It has a registry of its own, so a server that is gone leaves no series behind. */
final class Scrape {
  private static final List<MeterBinder> PROCESS =
      List.of(
          new JvmMemoryMetrics(),
          new JvmThreadMetrics(),
          new ProcessorMetrics(),
          new FileDescriptorMetrics(),
          new UptimeMetrics());

  private final PrometheusMeterRegistry registry =
      new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
  private final HistogramSnapshot.Builder recoveries =
      histogram("server_recovery", "Time from losing a connection to having the next");
  private final HistogramSnapshot.Builder latency =
      histogram("call_duration", "Time of a tool call, with its hooks and any wait to connect");
  private final HistogramSnapshot.Builder hooks =
      histogram("hook_duration", "Time that a tool call spent in hooks");

  private Scrape() {}

  static String of(List<ScopeActivity> scopes) {
    Scrape scrape = new Scrape();
    try {
      scopes.forEach(
          scope -> scope.project().lastView().ifPresent(view -> scrape.add(scope, view)));
      return scrape.text();
    } finally {
      scrape.registry.close();
    }
  }

  private String text() {
    PROCESS.forEach(binder -> binder.bindTo(registry));
    gauge("build.info", "The host's release", Tags.of("version", HostIdentity.VERSION), 1);
    for (HistogramSnapshot.Builder builder : List.of(recoveries, latency, hooks)) {
      HistogramSnapshot snapshot = builder.build();
      registry.getPrometheusRegistry().register(() -> snapshot);
    }
    return registry.scrape();
  }

  private void add(ScopeActivity scope, ProjectView view) {
    Tags where = Tags.of("project", scope.project().directory().toString(), "scope", scope.kind());
    ScopeActivity.Snapshot seen = scope.snapshot();
    view.servers().values().forEach(server -> addServer(where, server, view));
    view.plugins().statuses().forEach(plugin -> addPlugin(where, plugin));
    seen.servers()
        .forEach(
            (name, server) -> {
              add(recoveries, where.and("server", name), server.availability().recoveries());
              addCalls(where.and("kind", "server", "owner", name), server.calls());
            });
    seen.plugins()
        .forEach((id, totals) -> addCalls(where.and("kind", "plugin", "owner", id), totals));
  }

  private void addServer(Tags where, CataloguedServer.View server, ProjectView view) {
    Tags tags = where.and("server", server.name());
    for (ServerState state : ServerState.values()) {
      gauge(
          "server.state",
          "1 for the state that a server is in, and 0 for the others",
          tags.and("state", state.label()),
          state == server.status().state() ? 1 : 0);
    }
    gauge(
        "server.tools",
        "Tools that a server has in the list",
        tags,
        view.tables().of(server.name()).listed().size());
    counter(
        "server.reconnects",
        "Lost connections that have been replaced",
        tags,
        server.status().restarts());
  }

  private void addPlugin(Tags where, PluginStatus plugin) {
    for (PluginStatus.State state : PluginStatus.State.values()) {
      gauge(
          "plugin.state",
          "1 for the state that a plugin is in, and 0 for the others",
          where.and("plugin", plugin.id(), "state", state.name().toLowerCase(Locale.ROOT)),
          state == plugin.state() ? 1 : 0);
    }
  }

  private void addCalls(Tags tags, CallTotals totals) {
    for (CallReport.Outcome outcome : CallReport.Outcome.values()) {
      counter(
          "calls",
          "Tool calls that have ended",
          tags.and("outcome", CallTotals.label(outcome)),
          totals.count(outcome));
    }
    add(latency, tags, totals.latency());
    add(hooks, tags, totals.hooks());
  }

  private void gauge(String name, String description, Tags tags, int value) {
    Gauge.builder("pluginhost." + name, () -> value)
        .description(description)
        .tags(tags)
        .register(registry);
  }

  private void counter(String name, String description, Tags tags, long value) {
    Counter.builder("pluginhost." + name)
        .description(description)
        .tags(tags)
        .register(registry)
        .increment((double) value);
  }

  /** A Micrometer timer cannot take counts that were made elsewhere, but its registry can. */
  private static HistogramSnapshot.Builder histogram(String name, String description) {
    return HistogramSnapshot.builder()
        .name("pluginhost_" + name + "_seconds")
        .unit(Unit.SECONDS)
        .help(description);
  }

  private static void add(HistogramSnapshot.Builder family, Tags tags, Histogram histogram) {
    Labels.Builder labels = Labels.builder();
    tags.forEach(tag -> labels.label(tag.getKey(), tag.getValue()));
    family.dataPoint(
        HistogramSnapshot.HistogramDataPointSnapshot.builder()
            .labels(labels.build())
            .classicHistogramBuckets(
                ClassicHistogramBuckets.of(Histogram.BOUNDS.toArray(), histogram.counts()))
            .sum(histogram.sumSeconds())
            .build());
  }
}
