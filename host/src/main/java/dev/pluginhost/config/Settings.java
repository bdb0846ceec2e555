package dev.pluginhost.config;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.LongNode;
import dev.pluginhost.base.concurrent.Scheduler;
import dev.pluginhost.protocol.call.Deadline;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;

/** The host's own settings for one server, one project or the whole host. */
public record Settings(Map<Setting, JsonNode> values) {
  public static final Settings DEFAULTS = new Settings(Map.of());

  public Settings {
    values = Map.copyOf(values);
  }

  public Duration duration(Setting setting) {
    return Duration.ofMillis(get(setting).longValue());
  }

  /** The deadline of a call that came when {@code clock} showed {@code arrived}. */
  public Deadline deadline(Scheduler clock, Duration arrived) {
    return new Deadline(
        clock,
        arrived,
        new Deadline.Limit(duration(Setting.EXECUTION_TIMEOUT), Setting.EXECUTION_TIMEOUT.key()),
        new Deadline.Limit(duration(Setting.EXECUTION_CAP), Setting.EXECUTION_CAP.key()));
  }

  public Deadline deadlineFromNow(Scheduler clock) {
    return deadline(clock, clock.elapsed());
  }

  public int count(Setting setting) {
    return get(setting).intValue();
  }

  public boolean flag(Setting setting) {
    return get(setting).booleanValue();
  }

  public String choice(Setting setting) {
    return get(setting).asText();
  }

  /** The word for {@code name}: its own, else that of the longest pattern that matches it. */
  public String choice(Setting setting, String name) {
    JsonNode value = get(setting);
    if (!value.isObject() || value.has(name)) {
      return (value.isObject() ? value.path(name) : value).asText();
    }
    return value
        .propertyStream()
        .filter(entry -> Wildcard.matches(entry.getKey(), name))
        .max(Comparator.comparingInt(entry -> entry.getKey().length()))
        .map(Map.Entry::getValue)
        .orElseGet(setting::byDefault)
        .asText();
  }

  public Settings with(Setting setting, Duration value) {
    return with(setting, LongNode.valueOf(value.toMillis()));
  }

  public Settings with(Setting setting, JsonNode value) {
    Map<Setting, JsonNode> changed = new HashMap<>(values);
    changed.put(setting, value);
    return new Settings(changed);
  }

  /** Without what a server does not care about, so that changing that restarts no server. */
  Settings forServer() {
    Map<Setting, JsonNode> kept = new HashMap<>(values);
    kept.entrySet()
        .removeIf(
            e ->
                e.getKey().level() != Setting.Level.SERVER
                    || e.getValue().equals(e.getKey().byDefault()));
    return new Settings(kept);
  }

  private JsonNode get(Setting setting) {
    JsonNode value = values.get(setting);
    return value != null ? value : setting.byDefault();
  }
}
