package dev.pluginhost.config;

import com.google.common.collect.Maps;
import dev.pluginhost.base.platform.Environment;
import java.nio.file.InvalidPathException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** The variables that decide how a remote server is reached, and so belong to its entry. */
public final class NetworkVariables {
  public static final String TLS_CHECKS = "NODE_TLS_REJECT_UNAUTHORIZED";
  public static final List<String> CERTIFICATES = List.of("NODE_EXTRA_CA_CERTS", "SSL_CERT_FILE");

  private static final Pattern PROXY_VARIABLE = Pattern.compile("(?i)(https?|no)_proxy");

  private NetworkVariables() {}

  /** The variables that count, with files by their whole path. */
  public static Map<String, String> in(Environment environment) {
    Map<String, String> variables =
        new HashMap<>(
            Maps.filterKeys(environment.variables(), PROXY_VARIABLE.asMatchPredicate()::test));
    if (!checksCertificates(environment)) {
      variables.put(TLS_CHECKS, "0");
    }
    for (String name : CERTIFICATES) {
      try {
        environment
            .get(name)
            .ifPresent(
                file ->
                    variables.put(
                        name, environment.resolve(environment.directory(), file).toString()));
      } catch (InvalidPathException warnedOfWhenItIsRead) {
        variables.put(name, environment.get(name).orElseThrow());
      }
    }
    return variables;
  }

  public static boolean checksCertificates(Environment environment) {
    return !environment.get(TLS_CHECKS).equals(Optional.of("0"));
  }
}
