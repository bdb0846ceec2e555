package dev.pluginhost.cli.doctor;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Ascii;
import com.google.common.collect.Lists;
import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.base.platform.Text;
import dev.pluginhost.cli.client.CommandException;
import dev.pluginhost.cli.client.HostClient;
import dev.pluginhost.config.ProjectConfig;
import dev.pluginhost.config.Rule;
import dev.pluginhost.config.Rules;
import dev.pluginhost.config.ServerConfig;
import dev.pluginhost.config.Wildcard;
import dev.pluginhost.project.catalogue.ToolId;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** Finds the rules that would deny or ask, and never do. */
final class RuleCheck {
  private final Rules rules;
  private final KnownTools known;
  private final Environment.Os os;

  private RuleCheck(ProjectConfig config, JsonNode toolNames) {
    rules = config.rules();
    os = config.os();
    known =
        new KnownTools(
            toolNames, Lists.transform(config.servers(List.of()).all(), ServerConfig::name), os);
  }

  static List<Finding> of(HostClient host, ProjectConfig written) throws IOException {
    if (written.rules().bySource().stream().noneMatch(RuleCheck::restricts)) {
      return List.of();
    }
    try {
      return new RuleCheck(written, host.get("/api/tool-names").path("data")).findings();
    } catch (CommandException olderHost) {
      return List.of(Finding.warning("rules", "not checked: " + Text.of(olderHost), ""));
    }
  }

  private List<Finding> findings() {
    return rules.bySource().stream()
        .filter(RuleCheck::restricts)
        .flatMap(rule -> judge(rule).stream())
        .distinct()
        .toList();
  }

  private Optional<Finding> judge(Rule rule) {
    List<ToolId> matched = known.matching(rule.action());
    boolean reachesFurther = known.reachesFurther(rule.action());
    if (matched.isEmpty() && !reachesFurther) {
      return Optional.of(unmatched(rule));
    }
    // A plugin's tool may ask for a permission of its own name, with any resource.
    if (!reachesFurther
        && matched.stream().noneMatch(ToolId::fromPlugin)
        && !Wildcard.matches(rule.resource(), "*")) {
      return Optional.of(
          Finding.fault(
              subjectOf(rule),
              idle(
                  rule, "a server's tool has no resource for \"" + rule.resource() + "\" to match"),
              "Give the rule to the whole tool, or check its arguments in a before-hook."));
    }
    // The stricter of the two orders counts.
    return overriding(rule, rules.bySource())
        .filter(
            later -> !rules.merged().contains(rule) || overriding(rule, rules.merged()).isPresent())
        .map(
            later ->
                Finding.fault(
                    subjectOf(rule),
                    idle(rule, "the later rule \"" + later.action() + "\" allows all it matches"),
                    "The last rule that matches decides, so put the broad one first."));
  }

  private Finding unmatched(Rule rule) {
    String detail = idle(rule, "it matches no tool");
    Optional<String> remedy =
        known
            .meant(rule.action())
            .map(meant -> "Did you mean \"" + meant + "\"?")
            .or(
                () ->
                    known
                        .serverOf(rule.action())
                        .map(server -> "\"plugin-host tools " + server + "\" lists its tools."));
    return remedy.isPresent()
        ? Finding.fault(subjectOf(rule), detail, remedy.get())
        : Finding.warning(
            subjectOf(rule),
            detail,
            "Correct it, unless it is for another project, a tool that OpenCode runs itself, or a permission that a plugin asks for.");
  }

  /** Only within one file, since to override another file's rule is what a project's are for. */
  private Optional<Rule> overriding(Rule rule, List<Rule> order) {
    return order.subList(order.lastIndexOf(rule) + 1, order.size()).stream()
        .filter(later -> later.origin().source().equals(rule.origin().source()))
        .filter(later -> !restricts(later))
        .filter(later -> covers(later.action(), rule.action()))
        .filter(later -> covers(later.resource(), rule.resource()))
        .findFirst();
  }

  private boolean covers(String broad, String narrow) {
    return !broad.contains("?") && Wildcard.matchesOn(os, broad, narrow);
  }

  private static boolean restricts(Rule rule) {
    return rule.effect() != Rule.Effect.ALLOW;
  }

  private static String subjectOf(Rule rule) {
    return "rule \"" + rule.action() + "\"";
  }

  private static String idle(Rule rule, String why) {
    return "\"%s\" at %s does nothing, since %s"
        .formatted(Ascii.toLowerCase(rule.effect().name()), rule.origin(), why);
  }
}
