package dev.pluginhost.cli;

import com.google.common.base.Ascii;
import com.google.common.collect.Lists;
import dev.pluginhost.app.Host;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.logging.Logs;
import dev.pluginhost.base.platform.Secrets;
import dev.pluginhost.base.platform.Text;
import dev.pluginhost.cli.client.CommandException;
import dev.pluginhost.cli.client.HostClient;
import dev.pluginhost.cli.client.HostOptions;
import dev.pluginhost.cli.client.OpenScope;
import dev.pluginhost.serve.http.AccessToken;
import dev.pluginhost.serve.http.HttpOptions;
import java.io.IOException;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.logging.Level;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/**
 * {@code doctor}: tries everything, on the running host if that has the directory open for any
 * agent, and else on one of its own.
 */
@Command(description = "Try every server and plugin, and say how to mend each fault.")
final class DoctorCommand implements Callable<Integer> {
  @Mixin private final HostOptions options = new HostOptions();

  @Override
  public Integer call() throws IOException {
    Optional<OpenScope> open = options.openHere(kind -> true);
    List<Checkup.Finding> findings =
        new ArrayList<>(open.isPresent() ? Checkup.of(open.get().client()) : onOwnHost());
    TrustWarning.of(options, open)
        .ifPresent(
            warning ->
                findings.add(new Checkup.Finding(Checkup.Verdict.WARNING, "config", warning, "")));
    if (options.json()) {
      options
          .shell()
          .printJson(
              Json.object()
                  .set(
                      "data",
                      Json.array().addAll(Lists.transform(findings, Checkup.Finding::toJson))));
    } else {
      findings.forEach(this::print);
    }
    return findings.stream().anyMatch(finding -> finding.verdict() == Checkup.Verdict.FAULT)
        ? CommandException.FAILED
        : 0;
  }

  private List<Checkup.Finding> onOwnHost() throws IOException {
    Secrets secrets = new Secrets();
    Logs.install(Level.OFF, secrets);
    AccessToken token = AccessToken.random();
    HttpOptions http = new HttpOptions(InetAddress.getLoopbackAddress(), 0, token, true, false);
    try (Host host =
        Host.create(
            options.shell().environmentIn(options.directory()), secrets, Optional.of(http))) {
      return Checkup.of(HostClient.connect(host.listen(true), token));
    }
  }

  private void print(Checkup.Finding finding) {
    options
        .shell()
        .print(
            "%-8s%s: %s"
                .formatted(
                    Ascii.toLowerCase(finding.verdict().name()),
                    finding.subject(),
                    Text.oneLine(finding.detail())));
    if (!finding.remedy().isEmpty()) {
      options.shell().print(" ".repeat(8) + finding.remedy());
    }
  }
}
