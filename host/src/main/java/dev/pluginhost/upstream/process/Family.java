package dev.pluginhost.upstream.process;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.pluginhost.base.json.Json;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A child and the processes that it started, which must end with it. */
sealed interface Family {
  /** Every child inherits a value of its own in this variable. */
  String MARK_VARIABLE = "PLUGIN_HOST_CHILD";

  List<ProcessId> living();

  /** Whether a family read from a dead host's records is still the one that it started. */
  boolean isGenuine();

  ObjectNode toJson();

  /** The family of a child that has just been started. */
  static Family of(Process child, String mark, boolean leadsGroup) {
    if (ProcessTable.CURRENT == ProcessTable.NONE) {
      return new Unlisted(child.pid());
    }
    ProcessId id = ProcessId.of(child.pid()).orElse(new ProcessId(child.pid(), "already ended"));
    return leadsGroup ? new Group(id, mark) : new Tracked(List.of(id));
  }

  static Family fromJson(JsonNode json) {
    return json.has("leader")
        ? new Group(ProcessId.fromJson(json.path("leader")), json.path("mark").asText())
        : new Tracked(json.path("members").valueStream().map(ProcessId::fromJson).toList());
  }

  /** Sends TERM, and after {@code killAfter} KILL, until nobody is left. */
  default void end(Duration killAfter) {
    List<ProcessId> members = living();
    members.forEach(member -> member.signal(false));
    long patience = System.nanoTime() + killAfter.toNanos();
    // A process stuck in the kernel outlives even KILL, and must not hold up the host.
    long limit = patience + Duration.ofSeconds(2).toNanos();
    while (!members.isEmpty() && System.nanoTime() - limit < 0) {
      if (System.nanoTime() - patience >= 0) {
        members = living();
        members.forEach(member -> member.signal(true));
      }
      Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(20));
      if (members.stream().noneMatch(ProcessId::isAlive)) {
        members = living();
      }
    }
  }

  /** A process group, whose members can be found after their parent has died. */
  record Group(ProcessId leader, String mark) implements Family {
    @Override
    public List<ProcessId> living() {
      Optional<ProcessId> holder = ProcessId.of(leader.pid());
      if (holder.isPresent() && !holder.get().equals(leader)) {
        // The kernel gives an id out again only when its group is empty.
        return List.of();
      }
      // A leader that has only just started is not in its group yet.
      return Stream.concat(
              holder.stream(), ProcStat.inGroup(leader.pid()).stream().map(ProcStat::id))
          .distinct()
          .toList();
    }

    /** With the leader gone, a stranger's group may have got its id; the mark tells them apart. */
    @Override
    public boolean isGenuine() {
      return leader.isAlive()
          || ProcStat.inGroup(leader.pid()).stream()
              .anyMatch(member -> member.wasStartedWith(MARK_VARIABLE, mark));
    }

    @Override
    public ObjectNode toJson() {
      return Json.object().put("mark", mark).set("leader", leader.toJson());
    }
  }

  /** Where there is no process table: the child, and its group if it has one. */
  record Unlisted(long pid) implements Family {
    @Override
    public List<ProcessId> living() {
      return Stream.of(pid, -pid).flatMap(id -> ProcessId.of(id).stream()).toList();
    }

    @Override
    public boolean isGenuine() {
      return false;
    }

    /** A later host could not tell these processes from strangers that got their ids. */
    @Override
    public ObjectNode toJson() {
      return new Tracked(List.of()).toJson();
    }
  }

  /** Where there are no groups: the child and its descendants, as last seen while it lived. */
  record Tracked(List<ProcessId> members) implements Family {
    static Tracked of(ProcessHandle child) {
      return new Tracked(
          Stream.concat(Stream.of(child), ProcessTable.CURRENT.descendants(child))
              .flatMap(process -> ProcessId.of(process.pid()).stream())
              .toList());
    }

    Tracked with(Tracked others) {
      return new Tracked(
          Stream.concat(members.stream(), others.members.stream()).distinct().toList());
    }

    @Override
    public List<ProcessId> living() {
      return members.stream().filter(ProcessId::isAlive).toList();
    }

    @Override
    public boolean isGenuine() {
      return true;
    }

    @Override
    public ObjectNode toJson() {
      ObjectNode json = Json.object();
      members.stream().map(ProcessId::toJson).forEach(json.putArray("members")::add);
      return json;
    }
  }
}
