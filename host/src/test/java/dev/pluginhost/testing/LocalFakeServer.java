package dev.pluginhost.testing;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonView;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Lists;
import com.google.common.util.concurrent.internal.InternalFutureFailureAccess;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.json.PlainJson;
import dev.pluginhost.upstream.process.ProcessId;
import java.io.File;
import java.net.URI;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.condition.OS;

/** A {@link FakeMcp} that the host starts as a child process. */
public final class LocalFakeServer extends FakeServer {
  private final Class<?> program;

  public LocalFakeServer(Path root, String name, Class<?> program) {
    super(root, name);
    this.program = program;
  }

  public List<String> command() {
    String classPath =
        Stream.of(
                FakeMcp.class,
                Json.class,
                JsonNode.class,
                JsonParser.class,
                JsonView.class,
                Lists.class,
                InternalFutureFailureAccess.class)
            .map(LocalFakeServer::homeOf)
            .collect(joining(File.pathSeparator));
    return List.of(
        Jar.JAVA,
        "-XX:TieredStopAtLevel=1",
        "-XX:+UseSerialGC",
        "-XX:-UsePerfData",
        "-cp",
        classPath,
        program.getName(),
        folder.toString());
  }

  @Override
  public ObjectNode entry() {
    return Json.object().put("type", "local").set("command", PlainJson.tree(command()));
  }

  @Override
  public void goDown() {
    set("refuse-start", "DATABASE_URL is not set");
    kill();
  }

  @Override
  public void comeUp() {
    clear("refuse-start");
  }

  /** Kills the server from outside. The host may start it again. */
  public void kill() {
    List<ProcessHandle> running = running();
    running.forEach(ProcessHandle::destroyForcibly);
    Wait.until(() -> running.stream().noneMatch(process -> isAlive(process.pid())));
  }

  /** Ids are used again, so one counts only while it is still this server's. */
  public List<ProcessHandle> running() {
    return events("start").stream()
        .map(Long::parseLong)
        .filter(LocalFakeServer::isAlive)
        .flatMap(pid -> ProcessHandle.of(pid).stream())
        .filter(this::isThisServer)
        .toList();
  }

  /** Windows does not show a process's arguments, so there its program and age have to do. */
  private boolean isThisServer(ProcessHandle process) {
    ProcessHandle.Info info = process.info();
    Instant lastEvent = Instant.ofEpochMilli(folder.resolve("ledger").toFile().lastModified());
    return OS.WINDOWS.isCurrentOs()
        ? info.command().orElse("").endsWith("java.exe")
            && info.startInstant().orElse(Instant.MAX).isBefore(lastEvent)
            && process.pid() != ProcessHandle.current().pid()
        : info.commandLine().orElse("").contains(folder.getFileName().toString());
  }

  /** A zombie does not count. */
  public static boolean isAlive(long pid) {
    return ProcessId.of(pid).isPresent();
  }

  @Override
  public void close() {
    super.close();
    Stream.of("worker", "daemon")
        .flatMap(kind -> events(kind).stream())
        .flatMap(pid -> ProcessHandle.of(Long.parseLong(pid)).stream())
        .filter(process -> process.info().commandLine().orElse("").endsWith("sleep 600"))
        .forEach(ProcessHandle::destroyForcibly);
  }

  private static String homeOf(Class<?> type) {
    return Path.of(URI.create(type.getProtectionDomain().getCodeSource().getLocation().toString()))
        .toString();
  }
}
