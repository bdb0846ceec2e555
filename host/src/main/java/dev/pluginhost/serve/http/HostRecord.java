package dev.pluginhost.serve.http;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.net.HostAndPort;
import dev.pluginhost.base.masking.MaskedLogger;
import dev.pluginhost.base.platform.BusyFiles;
import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.base.platform.Text;
import dev.pluginhost.base.platform.VersionedFile;
import dev.pluginhost.upstream.process.ProcessId;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.slf4j.Logger;

/** The owner-only file by which local clients find a running host. */
public record HostRecord(ProcessId process, String address, int port, String release) {
  private static final Logger log = MaskedLogger.of(HostRecord.class);
  private static final int VERSION = 1;

  /** The hosts of this user whose process is alive: on the default port first, then by port. */
  public static List<HostRecord> running(Environment environment) {
    List<HostRecord> hosts = new ArrayList<>();
    for (File file :
        requireNonNullElse(
            folder(environment).toFile().listFiles((parent, name) -> name.endsWith(".json")),
            new File[0])) {
      try {
        new VersionedFile(file.toPath(), VERSION)
            .read()
            .map(HostRecord::fromJson)
            .filter(host -> host.process.isAlive())
            .ifPresent(hosts::add);
      } catch (IOException e) {
        log.debug("Passed over a host's record: {}", Text.of(e));
      }
    }
    hosts.sort(
        Comparator.comparing((HostRecord host) -> host.port != HttpOptions.DEFAULT_PORT)
            .thenComparing(HostRecord::port));
    return hosts;
  }

  public String url() {
    return "http://" + HostAndPort.fromParts(address, port);
  }

  void write(Environment environment) throws IOException {
    file(environment)
        .write(process.toJson().put("address", address).put("port", port).put("release", release));
  }

  void delete(Environment environment) throws IOException {
    BusyFiles.delete(file(environment).path());
  }

  private static HostRecord fromJson(ObjectNode json) {
    return new HostRecord(
        ProcessId.fromJson(json),
        json.path("address").asText(),
        json.path("port").asInt(),
        json.path("release").asText());
  }

  private VersionedFile file(Environment environment) {
    return new VersionedFile(folder(environment).resolve(port + ".json"), VERSION);
  }

  private static Path folder(Environment environment) {
    return environment.state().resolve("hosts");
  }
}
