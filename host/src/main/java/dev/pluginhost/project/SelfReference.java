package dev.pluginhost.project;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Strings;
import com.google.common.hash.Hashing;
import dev.pluginhost.api.transport.Endpoint;
import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.base.platform.HostIdentity;
import dev.pluginhost.config.Launch;
import java.net.URI;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Recognises an entry that leads back to the host, as the one that gives OpenCode the host does.
 */
final class SelfReference {
  /** Hashes of the commands through which this host was started by other hosts. */
  private static final String ANCESTRY = "PLUGIN_HOST_ANCESTRY";

  private static final Pattern OWN_PROGRAM =
      Pattern.compile("(?i)(.*[/\\\\])?plugin-host(\\.cmd|[-.\\w]*\\.jar)?");
  private static final Pattern OWN_ADDRESS =
      Pattern.compile("(?i)localhost|127\\.0\\.0\\.1|0\\.0\\.0\\.0|\\[::1?]");

  private final HostIdentity identity;
  private final String ancestry;

  SelfReference(HostIdentity identity, Environment environment) {
    this.identity = identity;
    this.ancestry = environment.get(ANCESTRY).orElse("");
  }

  boolean isLoop(Launch launch) {
    if (launch.endpoint() instanceof Endpoint.Remote remote) {
      URI url = remote.url();
      return url.getPort() == identity.port()
          && OWN_ADDRESS.matcher(Strings.nullToEmpty(url.getHost())).matches();
    }
    List<String> command = ((Endpoint.Local) launch.endpoint()).command();
    return ancestry.contains(hash(command))
        || IntStream.range(1, command.size())
            .anyMatch(
                i ->
                    OWN_PROGRAM.matcher(command.get(i - 1)).matches()
                        && Set.of("serve", "attach").contains(command.get(i)));
  }

  /** A wrapper script hides what it starts, so a host beneath it is told how it came to be. */
  Launch withAncestry(Launch launch) {
    if (!(launch.endpoint() instanceof Endpoint.Local local)) {
      return launch;
    }
    Map<String, String> variables = new HashMap<>(local.environment());
    variables.put(ANCESTRY, (ancestry + " " + hash(local.command())).strip());
    Endpoint marked = new Endpoint.Local(local.command(), local.directory(), variables);
    return launch.at(marked);
  }

  private static String hash(List<String> command) {
    return Hashing.sha256()
        .hashString(String.join("\0", command), UTF_8)
        .toString()
        .substring(0, 16);
  }
}
