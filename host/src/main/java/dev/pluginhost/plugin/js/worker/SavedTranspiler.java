package dev.pluginhost.plugin.js.worker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.hash.Hashing;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.platform.VersionedFile;
import dev.pluginhost.runtime.modules.ModuleException;
import dev.pluginhost.runtime.modules.Transpiler;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Keeps what a transpiler made of each file, since to load swc takes a fifth of a plugin's start. A
 * plugin may spell out a secret, which no cache may hold. So an entry is sealed with its source and
 * this build, and opens only for exactly those.
 */
final class SavedTranspiler implements Transpiler {
  static final Duration KEPT_FOR = Duration.ofDays(30);
  private static final int VERSION = 1;

  private final Transpiler transpiler;
  private final Path folder;
  private final String build;
  private final Executor writer;
  private final AtomicBoolean swept = new AtomicBoolean();

  SavedTranspiler(Transpiler transpiler, Path folder, String build, Executor writer) {
    this.transpiler = transpiler;
    this.folder = folder;
    this.build = build;
    this.writer = writer;
  }

  @Override
  public String transpile(Path file, String source) throws ModuleException {
    String name = Hashing.murmur3_128().hashString(file.toString(), UTF_8) + ".json";
    VersionedFile entry = new VersionedFile(folder.resolve(name), VERSION);
    Seal seal = new Seal(build + "\n" + source);
    Optional<String> saved = read(entry, seal);
    if (saved.isPresent()) {
      return saved.get();
    }
    String code = transpiler.transpile(file, source);
    writer.execute(() -> write(entry, seal, code));
    return code;
  }

  private static Optional<String> read(VersionedFile entry, Seal seal) {
    try {
      Optional<ObjectNode> saved = entry.read();
      if (saved.isEmpty()) {
        return Optional.empty();
      }
      byte[] nonce = Base64.getDecoder().decode(saved.get().path("nonce").asText());
      byte[] sealed = Base64.getDecoder().decode(saved.get().path("code").asText());
      return Optional.of(Json.parse(seal.open(nonce, sealed)).asText());
    } catch (IOException | GeneralSecurityException | RuntimeException outdatedOrDamaged) {
      return Optional.empty();
    }
  }

  private void write(VersionedFile entry, Seal seal, String code) {
    if (swept.compareAndSet(false, true)) {
      removeOld();
    }
    byte[] nonce = new byte[Seal.NONCE_BYTES];
    new SecureRandom().nextBytes(nonce);
    try {
      // As JSON, which keeps half a surrogate pair where UTF-8 would not.
      byte[] sealed = seal.close(nonce, Json.bytes(TextNode.valueOf(code)));
      entry.write(
          Json.object()
              .put("nonce", Base64.getEncoder().encodeToString(nonce))
              .put("code", Base64.getEncoder().encodeToString(sealed)));
    } catch (IOException | GeneralSecurityException notSaved) {
      // The next start transpiles it again.
    }
  }

  private void removeOld() {
    long limit = Instant.now().minus(KEPT_FOR).toEpochMilli();
    for (File entry : requireNonNullElse(folder.toFile().listFiles(), new File[0])) {
      boolean unused = entry.lastModified() < limit && entry.delete();
    }
  }
}
