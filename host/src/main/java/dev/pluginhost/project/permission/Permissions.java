package dev.pluginhost.project.permission;

import static dev.pluginhost.project.permission.Access.ANY;
import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.collect.Lists;
import dev.pluginhost.base.concurrent.Futures;
import dev.pluginhost.base.platform.Text;
import dev.pluginhost.config.Policies;
import dev.pluginhost.config.Policy;
import dev.pluginhost.config.ProjectConfig;
import dev.pluginhost.config.Rule;
import dev.pluginhost.config.Rules;
import dev.pluginhost.config.Setting;
import dev.pluginhost.config.Settings;
import dev.pluginhost.config.Wildcard;
import dev.pluginhost.protocol.call.Caller;
import dev.pluginhost.protocol.call.Invocation;
import dev.pluginhost.protocol.call.ShownArguments;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/**
 * A project's policies and rules. Unless a policy denies it, the last rule that matches decides,
 * and with none a call is allowed.
 *
 * @param agentApproves whether {@code ask} is left to the agent's own prompts
 * @param guardsResources whether reads of resources meet the rules and the before-hooks
 * @param guardsPrompts the same for prompts
 */
public record Permissions(
    Rules rules,
    Policies policies,
    boolean agentApproves,
    boolean guardsResources,
    boolean guardsPrompts) {
  public static final Permissions NONE =
      new Permissions(Rules.NONE, new Policies(List.of()), false, false, false);

  public static Permissions of(ProjectConfig config) {
    Settings settings = config.settings();
    return new Permissions(
        config.rules(),
        new Policies(config.policies(), config.os()),
        settings.choice(Setting.ASK).equals("agent"),
        settings.flag(Setting.GUARD_RESOURCES),
        settings.flag(Setting.GUARD_PROMPTS));
  }

  public boolean denies(String tool) {
    return restriction(tool, ANY).filter(Permissions::isDenial).isPresent();
  }

  /** Why the rules forbid this outright, if they do. */
  public Optional<String> denial(Access access) {
    return restriction(access.action(), access.resource())
        .filter(Permissions::isDenial)
        .map(
            rule ->
                "%s is denied by the rule \"%s\" at %s."
                    .formatted(access.describe(), rule.action(), rule.origin()));
  }

  /**
   * Asks the person where the rules say so, showing the arguments that {@code invocation} has.
   * Gives the reason if the call may not run. Cancelling withdraws the question.
   */
  public CompletableFuture<Optional<String>> objection(Access access, Invocation invocation) {
    Optional<Rule> restriction = restriction(access.action(), access.resource());
    if (restriction.isEmpty()) {
      return completedFuture(Optional.empty());
    }
    Rule rule = restriction.get();
    if (isDenial(rule)) {
      return completedFuture(denial(access));
    }
    String tool = "\"" + invocation.tool() + "\"";
    if (!invocation.caller().canElicit()) {
      return completedFuture(
          Optional.of(
              ("The rule \"%s\" at %s says to ask before %s runs, and this agent cannot be asked (it has no MCP elicitation)."
                      + " The user can leave approval to the agent's own prompts with \"pluginHost\": {\"ask\": \"agent\"}.")
                  .formatted(rule.action(), rule.origin(), tool)));
    }
    return Futures.map(
        ask(
            invocation.caller(),
            "Allow " + tool + " to run with " + ShownArguments.of(invocation.arguments()) + "?"),
        granted ->
            granted
                ? Optional.empty()
                : Optional.of("The user did not approve this call of " + tool + "."));
  }

  /** Decides on what a plugin's tool asks for while it runs. */
  public Invocation.Approver approverFor(Caller caller) {
    return (permission, patterns) -> {
      List<Rule> restrictions =
          (patterns.isEmpty() ? List.of(ANY) : patterns)
              .stream().flatMap(pattern -> restriction(permission, pattern).stream()).toList();
      if (restrictions.isEmpty()) {
        return completedFuture(true);
      }
      return restrictions.stream().anyMatch(Permissions::isDenial) || !caller.canElicit()
          ? completedFuture(false)
          : ask(caller, "Allow \"" + permission + "\" for " + String.join(", ", patterns) + "?");
    };
  }

  /** The deciding rule, unless it lets the action through. */
  private Optional<Rule> restriction(String action, String resource) {
    Optional<Policy> denial = policies.denyingTool(action, resource);
    if (denial.isPresent()) {
      return denial.map(
          policy -> new Rule(policy.resource(), ANY, Rule.Effect.DENY, policy.origin()));
    }
    if (rules.bySource().isEmpty()) {
      return Optional.empty();
    }
    // What either version of OpenCode would stop, the user may be relying on.
    return Stream.of(rules.merged(), rules.bySource())
        .flatMap(order -> lastMatch(order, action, resource).stream())
        .max(Comparator.comparing(Rule::effect))
        .filter(
            rule ->
                rule.effect() == Rule.Effect.DENY
                    || (rule.effect() == Rule.Effect.ASK && !agentApproves));
  }

  private Optional<Rule> lastMatch(List<Rule> order, String action, String resource) {
    return Lists.reverse(order).stream()
        .filter(
            rule ->
                Wildcard.matchesOn(policies.os(), rule.action(), action)
                    && Wildcard.matchesOn(policies.os(), rule.resource(), resource))
        .findFirst();
  }

  private static boolean isDenial(Rule rule) {
    return rule.effect() == Rule.Effect.DENY;
  }

  private static CompletableFuture<Boolean> ask(Caller caller, String question) {
    return caller.confirm(Text.oneLine(question));
  }
}
