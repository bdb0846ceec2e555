package dev.pluginhost.upstream.process;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.json.Json;
import java.util.Optional;

/** One process for all time: ids are used again, but not with the same start time. */
public record ProcessId(long pid, String started) {
  /** The process that has this id now. */
  public static Optional<ProcessId> of(long pid) {
    return ProcessTable.CURRENT.find(pid);
  }

  public static ProcessId current() {
    long pid = ProcessHandle.current().pid();
    return of(pid).orElse(undated(pid));
  }

  /** A process of which the system does not say when it started. */
  static ProcessId undated(long pid) {
    return new ProcessId(pid, "unknown");
  }

  public static ProcessId fromJson(JsonNode json) {
    return new ProcessId(json.path("pid").asLong(), json.path("started").asText());
  }

  public ObjectNode toJson() {
    return Json.object().put("pid", pid).put("started", started);
  }

  public boolean isAlive() {
    return of(pid).filter(this::equals).isPresent();
  }

  void signal(boolean kill) {
    if (isAlive()) {
      ProcessTable.CURRENT.signal(pid, kill);
    }
  }
}
