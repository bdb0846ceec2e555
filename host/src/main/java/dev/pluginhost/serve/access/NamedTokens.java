package dev.pluginhost.serve.access;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Preconditions;
import com.google.common.hash.Hashing;
import dev.pluginhost.base.concurrent.Scheduler;
import dev.pluginhost.base.masking.MaskedLogger;
import dev.pluginhost.base.platform.BusyFiles;
import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.base.platform.Text;
import dev.pluginhost.base.platform.VersionedFile;
import dev.pluginhost.serve.http.AccessToken;
import dev.pluginhost.serve.http.Grant;
import jakarta.inject.Inject;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.slf4j.Logger;

/**
 * The named tokens of this user, one file each. A token's file is read at each use, so a revocation
 * holds at once, and replicas need share nothing but a copy of the folder.
 */
public final class NamedTokens implements Grant.Issuer {
  private static final Logger log = MaskedLogger.of(NamedTokens.class);
  private static final int VERSION = 1;
  private static final String FOLDER_VARIABLE = "PLUGIN_HOST_TOKENS_DIR";

  /** Lower case only, since some file systems know no other. */
  private static final String NAME = "[a-z0-9][a-z0-9_-]{0,63}";

  private static final Pattern TOKEN = Pattern.compile("ph_(" + NAME + ")\\.[0-9a-f]{64}");
  private static final Pattern FILE = Pattern.compile("token-(" + NAME + ")\\.json");

  private final Path folder;
  private final Supplier<Instant> clock;

  /** So that a client which keeps trying a damaged token does not fill the log. */
  private final Set<String> reported = ConcurrentHashMap.newKeySet();

  @Inject
  NamedTokens(Environment environment, Scheduler scheduler) {
    this(environment, scheduler::now);
  }

  public NamedTokens(Environment environment, Supplier<Instant> clock) {
    this.folder =
        environment
            .get(FOLDER_VARIABLE)
            .map(named -> environment.resolve(environment.directory(), named))
            .orElseGet(() -> environment.data().resolve("tokens"));
    this.clock = clock;
  }

  public static boolean isName(String text) {
    return text.matches(NAME);
  }

  /** Returns the token, which cannot be had again. */
  public String create(String name, Optional<Grant.Limits> limits, Optional<Duration> lifetime)
      throws IOException {
    String token = "ph_" + name + "." + AccessToken.random().value();
    Optional<Instant> expires =
        lifetime.map(time -> clock.get().plus(time).truncatedTo(ChronoUnit.SECONDS));
    NamedToken created = new NamedToken(name, hash(token), limits, expires);
    file(name).createIfAbsent(created.toJson());
    if (read(name).filter(stored -> stored.hash().equals(created.hash())).isEmpty()) {
      throw new IOException("A token is already named \"" + name + "\"; revoke it first");
    }
    return token;
  }

  /** In order, and with those whose file is damaged. */
  public List<String> names() {
    return Arrays.stream(requireNonNullElse(folder.toFile().list(), new String[0]))
        .map(FILE::matcher)
        .filter(Matcher::matches)
        .map(file -> file.group(1))
        .sorted()
        .toList();
  }

  public Optional<NamedToken> read(String name) throws IOException {
    Optional<ObjectNode> content = file(name).read();
    try {
      return content.isEmpty()
          ? Optional.empty()
          : Optional.of(NamedToken.fromJson(name, content.get()));
    } catch (IOException e) {
      throw new IOException(file(name).path() + " is damaged: " + Text.of(e), e);
    }
  }

  /** Tells whether there was such a token. */
  public boolean revoke(String name) throws IOException {
    return isName(name) && BusyFiles.delete(file(name).path());
  }

  @Override
  public Optional<Grant> recognise(String token) {
    Matcher parts = TOKEN.matcher(token);
    if (!parts.matches()) {
      return Optional.empty();
    }
    String name = parts.group(1);
    try {
      return read(name)
          .filter(stored -> AccessToken.same(hash(token), stored.hash()))
          .filter(stored -> stored.expires().map(clock.get()::isBefore).orElse(true))
          .map(NamedToken::grant);
    } catch (IOException e) {
      // With a folder that cannot be read, a stranger could invent names without end.
      if (reported.size() < 100 && reported.add(name)) {
        log.warn("The token \"{}\" is refused: {}", name, Text.of(e));
      }
      return Optional.empty();
    }
  }

  /** With a prefix, since Windows reserves names such as {@code aux}. */
  private VersionedFile file(String name) {
    Preconditions.checkArgument(isName(name), "Not the name of a token: %s", name);
    return new VersionedFile(folder.resolve("token-" + name + ".json"), VERSION);
  }

  /** A token is 256 random bits, so it needs no slow hash. */
  private static String hash(String token) {
    return Hashing.sha256().hashString(token, UTF_8).toString();
  }
}
