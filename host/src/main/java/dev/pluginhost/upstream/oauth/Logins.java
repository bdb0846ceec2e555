package dev.pluginhost.upstream.oauth;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.hash.Hashing;
import com.google.common.util.concurrent.Striped;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.pluginhost.api.transport.Endpoint;
import dev.pluginhost.base.masking.MaskedLogger;
import dev.pluginhost.base.platform.BusyFiles;
import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.base.platform.PrivateFiles;
import dev.pluginhost.base.platform.Text;
import dev.pluginhost.base.platform.Urls;
import dev.pluginhost.base.platform.VersionedFile;
import dev.pluginhost.base.platform.WriteFailures;
import jakarta.inject.Inject;
import java.io.IOException;
import java.net.URI;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.Lock;
import java.util.function.Function;
import java.util.stream.Stream;
import org.slf4j.Logger;

/**
 * The token store: owner-only files for each server URL, which all of the user's processes share.
 * Nothing is cached, so what one process writes, the next request of any other sees.
 */
public final class Logins {
  private static final Logger log = MaskedLogger.of(Logins.class);
  private static final int FORMAT = 1;
  private static final String LOGIN = ".json";
  private static final String DEMAND = ".demand.json";

  /** Longer than the request that another process may be making under the lock. */
  private static final Duration LOCK_PATIENCE = AuthHttp.TIMEOUT.plusSeconds(10);

  private static final Duration LOCK_POLL = Duration.ofMillis(25);

  /** A file lock belongs to the whole JVM, and closing any channel to its file would drop it. */
  private static final Striped<Lock> IN_THIS_JVM = Striped.lazyWeakLock(1024);

  /** Work that no other thread or process does at the same time. */
  @FunctionalInterface
  interface Exclusive<T> {
    T run() throws IOException;
  }

  /** A renewed login that could not be written, and the stored one that it stands in for. */
  private record Unsaved(Optional<Login> stored, Login renewed) {}

  private final Path data;
  private final Path folder;
  private final Map<String, Unsaved> unsaved = new ConcurrentHashMap<>();

  @Inject
  public Logins(Environment environment) {
    data = environment.data();
    folder = data.resolve("logins");
  }

  /** Whether there are tokens for the server at {@code url}. */
  public boolean has(URI url) {
    try {
      return Urls.isWeb(url) && login(url).flatMap(Login::tokens).isPresent();
    } catch (IOException unreadable) {
      return false;
    }
  }

  /** Equal for the spellings of one URL. */
  static String key(URI url) {
    String canonical = Urls.origin(url) + Urls.pathAndQuery(url);
    return Hashing.sha256().hashString(canonical, UTF_8).toString().substring(0, 32);
  }

  Optional<Login> login(URI url) throws IOException {
    Optional<Login> stored = stored(url);
    return stored.isEmpty()
        ? stored
        : Optional.ofNullable(unsaved.get(key(url)))
            .filter(kept -> kept.stored().equals(stored))
            .map(Unsaved::renewed)
            .or(() -> stored);
  }

  /**
   * As {@link #save}, but the old refresh token may be spent, so a full disk must not lose this.
   */
  void saveRenewed(URI url, Login renewed) throws IOException {
    try {
      save(url, renewed);
      unsaved.remove(key(url));
    } catch (IOException e) {
      unsaved.put(key(url), new Unsaved(stored(url), renewed));
      WriteFailures.report(data, e);
    }
  }

  /** Only for use within {@link #exclusively}. */
  void save(URI url, Login login) throws IOException {
    new VersionedFile(file(url, LOGIN), FORMAT).write(login.toJson());
  }

  /** Forgets all about a server, and tells whether there was a login. */
  boolean remove(URI url) throws IOException {
    return exclusively(
        url,
        () -> {
          BusyFiles.delete(file(url, DEMAND));
          return BusyFiles.delete(file(url, LOGIN));
        });
  }

  Optional<Demand> demand(URI url) {
    return readDemand(file(url, DEMAND));
  }

  /** The servers that have asked for a login, whether or not they have it by now. */
  List<Demand> demands() throws IOException {
    if (!Files.isDirectory(folder)) {
      return List.of();
    }
    try (Stream<Path> files = Files.list(folder)) {
      return files
          .filter(file -> file.toString().endsWith(DEMAND))
          .sorted()
          .flatMap(file -> readDemand(file).stream())
          .toList();
    }
  }

  /** Notes a challenge beside those that are not yet met. */
  synchronized void addDemand(Endpoint.Remote server, Challenge challenge) throws IOException {
    Optional<Demand> earlier = demand(server.url());
    Demand demand =
        new Demand(server, earlier.map(Demand::challenge).orElse(Challenge.NONE).and(challenge));
    if (!earlier.map(Demand::toJson).equals(Optional.of(demand.toJson()))) {
      write(demand);
    }
  }

  /** Keeps the server's name and metadata address for the next login, but no scope. */
  void settleDemand(Endpoint.Remote server, Challenge met) throws IOException {
    write(new Demand(server, new Challenge(met.resourceMetadata(), List.of(), false)));
  }

  <T> T exclusively(URI url, Exclusive<T> work) throws IOException {
    Lock local = IN_THIS_JVM.get(key(url));
    local.lock();
    try {
      // It is never deleted, since two processes could then each lock a file of this name.
      Path lock = file(url, ".lock");
      if (!Files.exists(lock)) {
        PrivateFiles.createIfAbsent(lock, new byte[0]);
      }
      try (FileChannel channel = FileChannel.open(lock, StandardOpenOption.WRITE)) {
        for (long polls = LOCK_PATIENCE.dividedBy(LOCK_POLL); channel.tryLock() == null; polls--) {
          if (polls == 0) {
            throw new IOException("another process does not let go of " + lock);
          }
          Uninterruptibles.sleepUninterruptibly(LOCK_POLL);
        }
        return work.run();
      }
    } finally {
      local.unlock();
    }
  }

  private Optional<Login> stored(URI url) throws IOException {
    return read(file(url, LOGIN), Login::fromJson);
  }

  private void write(Demand demand) throws IOException {
    new VersionedFile(file(demand.server().url(), DEMAND), FORMAT).write(demand.toJson());
  }

  /** The next refusal writes a damaged one anew. */
  private static Optional<Demand> readDemand(Path file) {
    try {
      return read(file, Demand::fromJson);
    } catch (IOException e) {
      log.debug("Passed over: {}", Text.of(e));
      return Optional.empty();
    }
  }

  private static <T> Optional<T> read(Path file, Function<JsonNode, T> parser) throws IOException {
    // Most servers have no login, and their every request comes by here.
    if (!file.toFile().exists()) {
      return Optional.empty();
    }
    try {
      return new VersionedFile(file, FORMAT).read().map(parser);
    } catch (IllegalArgumentException e) {
      throw new IOException(file + " is damaged: " + Text.of(e), e);
    }
  }

  private Path file(URI url, String suffix) {
    return folder.resolve(key(url) + suffix);
  }
}
