package dev.pluginhost.config;

import com.google.common.collect.Maps;
import dev.pluginhost.base.platform.Environment;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * An agent that keeps variables from a server unless its entry asks for them. The host's entry asks
 * on behalf of all servers, so the host must sift them again for each.
 */
public enum Sieve {
  CODEX,
  GEMINI;

  /** Say where the user's host and config are, and how to reach the network. */
  public static final List<String> ALWAYS_ASKED_OF_CODEX =
      List.of(
          "XDG_CONFIG_HOME",
          "XDG_DATA_HOME",
          "XDG_STATE_HOME",
          "XDG_CACHE_HOME",
          "PLUGIN_HOST_TOKEN",
          "OPENCODE_CONFIG",
          "OPENCODE_CONFIG_DIR",
          "OPENCODE_CONFIG_CONTENT",
          "OPENCODE_PERMISSION",
          "OPENCODE_DISABLE_PROJECT_CONFIG",
          "HTTP_PROXY",
          "HTTPS_PROXY",
          "NO_PROXY",
          "http_proxy",
          "https_proxy",
          "no_proxy",
          "NODE_EXTRA_CA_CERTS",
          "SSL_CERT_FILE");

  private static final Pattern CODEX_PASSES =
      Pattern.compile(
          "(?i)HOME|LOGNAME|PATH|SHELL|USER|LANG|LC_ALL|TERM|TMPDIR|TZ|__CF_USER_TEXT_ENCODING"
              + "|SSL_CERT_FILE|NODE_EXTRA_CA_CERTS|(CURL|REQUESTS)_CA_BUNDLE|(GIT_SSL|CARGO_HTTP)_CAINFO"
              + "|CODEX_CA_CERTIFICATE|PIP_CERT|BUNDLE_SSL_CA_CERT|NPM_CONFIG_CAFILE"
              + "|PATHEXT|COMSPEC|WINDIR|SYSTEM(ROOT|DRIVE)|USER(NAME|DOMAIN|PROFILE)|HOME(DRIVE|PATH)"
              + "|PROGRAM(FILES.*|W6432|DATA)|(LOCAL)?APPDATA|TE?MP|POWERSHELL|PWSH");

  private static final Pattern GEMINI_KEEPS_NAME =
      Pattern.compile(
          "(?i)(?!GIT_CONFIG_).*(TOKEN|SECRET|PASSW(OR)?D|KEY|AUTH|CRED(ENTIAL|S)|PRIVATE|CERT).*"
              + "|(AZURE_)?CLIENT_ID|AZURE_TENANT_ID|DB_URI|DATABASE_URL|CONNECTION_STRING|AWS_DEFAULT_REGION"
              + "|SLACK_WEBHOOK_URL|TWILIO_ACCOUNT_SID|GOOGLE_CLOUD_(PROJECT|ACCOUNT)|FIREBASE_PROJECT_ID");

  /** It also hands over an empty value for a variable that was asked for and is not set. */
  private static final Pattern GEMINI_KEEPS_VALUE =
      Pattern.compile(
          "(?i)\\A\\z|-----BEGIN (\\w+ PRIVATE KEY|CERTIFICATE)|(https?|ftp|smtp)://[^:\\s]++:[^@\\s]++@"
              + "|(gh[pousr]|github_pat)_\\w{36}|AIzaSy[\\w-]{33}|AKIA[A-Z0-9]{16}|eyJ[\\w-]*+\\.[\\w-]*+\\."
              + "|[sr]k_(live|test)_[A-Z0-9]{24}|xox[abpr]-[A-Z0-9-]");

  static Optional<Sieve> of(String agent) {
    return switch (agent) {
      case "codex" -> Optional.of(CODEX);
      case "gemini" -> Optional.of(GEMINI);
      default -> Optional.empty();
    };
  }

  /** What the agent gives a server that asks for nothing. */
  Environment sift(Environment all) {
    return keepBack(all, name -> true);
  }

  /** What the host would have been given, had it not asked for {@code names}. */
  Environment withoutAskingFor(Set<String> names, Environment all) {
    return keepBack(
        all,
        name -> names.contains(name) && !(this == CODEX && ALWAYS_ASKED_OF_CODEX.contains(name)));
  }

  private Environment keepBack(Environment all, Predicate<String> unasked) {
    return new Environment(
        Maps.filterEntries(
            all.variables(),
            it -> !unasked.test(it.getKey()) || passes(it.getKey(), it.getValue())),
        all.directory(),
        all.os());
  }

  private boolean passes(String name, String value) {
    return switch (this) {
      case CODEX -> CODEX_PASSES.matcher(name).matches();
      case GEMINI ->
          !GEMINI_KEEPS_NAME.matcher(name).matches() && !GEMINI_KEEPS_VALUE.matcher(value).find();
    };
  }
}
