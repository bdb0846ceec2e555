package dev.pluginhost.project.catalogue;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.collect.ConcurrentHashMultiset;
import com.google.common.collect.Maps;
import com.google.common.collect.Multiset;
import com.google.common.util.concurrent.MoreExecutors;
import dev.pluginhost.base.concurrent.Cancellable;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.masking.MaskedLogger;
import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.base.platform.Text;
import dev.pluginhost.base.platform.VersionedFile;
import dev.pluginhost.base.platform.WriteFailures;
import dev.pluginhost.config.Launch;
import dev.pluginhost.protocol.message.ListKind;
import dev.pluginhost.upstream.connection.Listing;
import jakarta.inject.Inject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import org.slf4j.Logger;

/**
 * Tool lists on disk. It is a cache: a file that is missing or damaged is a miss, never an error.
 */
public final class CatalogueStore {
  private static final Logger log = MaskedLogger.of(CatalogueStore.class);
  private static final int VERSION = 1;

  private final Path cache;
  private final Executor writer;

  /** Only the latest content of a file waits for the disk. */
  private final Map<String, ObjectNode> unwritten = new ConcurrentHashMap<>();

  private final Multiset<String> claimed = ConcurrentHashMultiset.create();

  @Inject
  public CatalogueStore(Environment environment, Executor executor) {
    cache = environment.cache();
    writer = MoreExecutors.newSequentialExecutor(executor);
  }

  /** {@code secrets} are those of the entry, which were left out of the file. */
  Optional<Offering> load(String key, List<String> secrets) {
    Map<String, String> restored = new LinkedHashMap<>();
    placeholders(secrets).forEach((secret, placeholder) -> restored.put(placeholder, secret));
    return read(key)
        .filter(saved -> saved.path(ListKind.TOOLS.field).isArray())
        .map(saved -> offeringIn(replaceInTexts(saved, restored)));
  }

  /** A server may repeat its credentials, such as a connection string, in a description. */
  void save(Launch launch, Offering offering) {
    ObjectNode content =
        Json.object()
            .put("instructions", offering.instructions())
            .set("capabilities", offering.capabilities());
    offering.lists().forEach((kind, items) -> content.putArray(kind.field).addAll(items));
    write(
        launch.catalogueKey(),
        (ObjectNode) replaceInTexts(content, placeholders(launch.secrets())));
  }

  /** It is checked as a server's own answer would be. */
  private static Offering offeringIn(JsonNode saved) {
    Map<ListKind, List<JsonNode>> lists =
        Maps.toMap(
            List.of(ListKind.values()), kind -> saved.path(kind.field).valueStream().toList());
    ObjectNode capabilities =
        saved.get("capabilities") instanceof ObjectNode declared ? declared : Json.object();
    return Offering.of(
        new Listing(lists, capabilities, saved.path("instructions").asText()),
        Offering.NONE,
        damage -> {});
  }

  /** What a scope knew of itself when it last ran. */
  public ScopeMemory recall(String scope) {
    return read(keyOf(scope)).map(ScopeMemory::fromJson).orElse(ScopeMemory.EMPTY);
  }

  public void remember(String scope, ScopeMemory memory) {
    write(keyOf(scope), memory.toJson());
  }

  public Cancellable claimScope(String scope) {
    return claim(keyOf(scope));
  }

  /** Marks a file as in use, for this host and any other, until this is cancelled once. */
  Cancellable claim(String key) {
    claimed.add(key);
    writer.execute(() -> touch(key));
    return () -> claimed.remove(key);
  }

  /** Removes old files, in the background. */
  void sweep() {
    writer.execute(
        () -> {
          claimed.elementSet().forEach(this::touch);
          OldCatalogues.remove(folder(), claimed::contains);
        });
  }

  private void touch(String key) {
    try {
      Files.setLastModifiedTime(file(key).path(), FileTime.from(Instant.now()));
    } catch (IOException | InvalidPathException e) {
      log.debug("A catalogue is not marked as used: {}", Text.of(e));
    }
  }

  private Path folder() {
    return cache.resolve("catalogue");
  }

  private static String keyOf(String scope) {
    return "scope-" + Json.digest(TextNode.valueOf(scope));
  }

  private Optional<ObjectNode> read(String key) {
    try {
      return file(key).read();
    } catch (IOException | InvalidPathException e) {
      log.info("A saved catalogue is passed over: {}", Text.of(e));
      return Optional.empty();
    }
  }

  private void write(String key, ObjectNode content) {
    if (unwritten.put(key, content) != null) {
      return;
    }
    writer.execute(
        () -> {
          ObjectNode latest = requireNonNull(unwritten.remove(key));
          try {
            file(key).write(latest);
          } catch (IOException e) {
            WriteFailures.report(cache, e);
          }
        });
  }

  private VersionedFile file(String key) {
    return new VersionedFile(folder().resolve(key + ".json"), VERSION);
  }

  private static Map<String, String> placeholders(List<String> secrets) {
    Map<String, String> placeholders = new LinkedHashMap<>();
    secrets.forEach(secret -> placeholders.put(secret, "\0" + placeholders.size() + "\0"));
    return placeholders;
  }

  private static JsonNode replaceInTexts(JsonNode value, Map<String, String> replacements) {
    if (replacements.isEmpty()) {
      return value;
    }
    if (value.isTextual()) {
      String text = value.asText();
      for (Map.Entry<String, String> replacement : replacements.entrySet()) {
        text = text.replace(replacement.getKey(), replacement.getValue());
      }
      return TextNode.valueOf(text);
    }
    if (value.isArray()) {
      return Json.array()
          .addAll(value.valueStream().map(item -> replaceInTexts(item, replacements)).toList());
    }
    ObjectNode fields = Json.object();
    value
        .properties()
        .forEach(
            field -> fields.set(field.getKey(), replaceInTexts(field.getValue(), replacements)));
    return value.isObject() ? fields : value;
  }
}
