package dev.pluginhost.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Lists;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.platform.Text;
import dev.pluginhost.cli.client.ChosenProject;
import dev.pluginhost.cli.client.CommandException;
import dev.pluginhost.cli.client.HostOptions;
import dev.pluginhost.cli.client.ProjectSession;
import dev.pluginhost.cli.client.Shell;
import dev.pluginhost.cli.doctor.Checkup;
import dev.pluginhost.cli.doctor.Finding;
import dev.pluginhost.cli.install.AgentCheck;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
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
    ChosenProject project = options.projectDespiteHost();
    List<Finding> findings;
    try (ProjectSession session = project.examine()) {
      findings =
          new ArrayList<>(Checkup.of(session.client(), project, options.shell().environment()));
    }
    TrustWarning.of(options.shell(), project)
        .ifPresent(warning -> findings.add(Finding.warning("config", warning, "")));
    findings.addAll(AgentCheck.ofAll(options.shell().environment()));
    if (options.json()) {
      ObjectNode body = Json.object();
      body.putObject("location").put("directory", project.directory().toString());
      body.putArray("data").addAll(Lists.transform(findings, Finding::toJson));
      options.shell().printJson(body);
    } else {
      options.shell().print(project.title());
      findings.forEach(this::print);
    }
    return findings.stream().anyMatch(Finding::isFault) ? CommandException.FAILED : 0;
  }

  /** Further lines of the detail, such as a code frame, keep their shape. */
  private void print(Finding finding) {
    Shell shell = options.shell();
    List<String> lines = (finding.subject() + ": " + finding.detail()).lines().toList();
    shell.print("%-8s%s".formatted(finding.verdict().label(), Text.oneLine(lines.get(0))));
    lines.stream().skip(1).forEach(line -> shell.print(" ".repeat(10) + line));
    if (!finding.remedy().isEmpty()) {
      shell.print(" ".repeat(8) + finding.remedy());
    }
  }
}
