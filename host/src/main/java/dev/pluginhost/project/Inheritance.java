package dev.pluginhost.project;

import com.google.common.collect.Maps;
import dev.pluginhost.api.transport.Endpoint;
import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.base.platform.Secrets;
import dev.pluginhost.config.Launch;
import dev.pluginhost.config.ProjectConfig;
import dev.pluginhost.upstream.process.Programs;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Which of an agent's variables its servers inherit, and which of those tell servers apart. */
public final class Inheritance {
  /** What agents tell their children about one session, its token included. */
  private static final Pattern OF_A_SESSION =
      Pattern.compile(
          "AI_AGENT|CLAUDECODE|CLAUDE_(CODE_.*|PROJECT_DIR|ENV_FILE|PID|EFFORT)|GEMINI_(CLI.*|SESSION_ID|PROJECT_DIR|PLANS_DIR|CWD)"
              + "|CODEX_(THREAD_ID|SANDBOX.*|MANAGED_.*)|CURSOR_(TRACE_ID|AGENT|PROJECT_DIR)|VSCODE_.*");

  /** Claude Code alone hands its children its own settings and its key for the model. */
  private static final Pattern OF_CLAUDE_CODE = Pattern.compile("(CLAUDE|ANTHROPIC)_.*");

  /**
   * What commonly picks the account, the target or the runtime of a program that does not say so.
   */
  private static final Pattern STEERING =
      Pattern.compile(
          "(?i)HOME|USERPROFILE|XDG_(CONFIG|DATA)_HOME|(https?|all|no)_proxy|SSL_CERT_.*|NODE_(OPTIONS|PATH|EXTRA_CA_CERTS|TLS_.*)"
              + "|PYTHONPATH|VIRTUAL_ENV|(AWS|AZURE|CLOUDSDK|GOOGLE_CLOUD|DOCKER)_.*|KUBECONFIG|PG(HOST|PORT|USER|DATABASE)|DATABASE_URL");

  private Inheritance() {}

  /** Without what belongs to one session of one agent, since a server outlives it and is shared. */
  public static Environment from(Environment agents) {
    boolean fromClaude = agents.get("CLAUDECODE").isPresent();
    return new Environment(
        Maps.filterKeys(
            agents.variables(),
            name ->
                !OF_A_SESSION.matcher(name).matches()
                    && !(fromClaude && OF_CLAUDE_CODE.matcher(name).matches())),
        agents.directory(),
        agents.os());
  }

  /**
   * The variables on which two agents must agree to share a process that names none of them. A
   * credential is among them, unless the config says who uses it.
   */
  static Map<String, String> telling(Map<String, String> variables, ProjectConfig config) {
    return Maps.filterEntries(
        variables,
        variable ->
            !variable.getValue().isEmpty()
                && (STEERING.matcher(variable.getKey()).matches()
                    || (Secrets.isSecretName(variable.getKey())
                        && !config.namedVariables().contains(variable.getKey()))));
  }

  /** Equal for launches that one process can serve. It may look at files. */
  static Object essenceOf(Launch launch, ProjectConfig config) {
    if (!(launch.endpoint() instanceof Endpoint.Local local)) {
      return launch;
    }
    // The catalogue's key stands for the variables that the entry sets.
    return List.of(
        launch.at(
            new Endpoint.Local(
                local.command(), local.directory(), telling(local.environment(), config))),
        Programs.find(
            local.command().get(0),
            new Environment(local.environment(), local.directory(), config.os())));
  }
}
