package dev.pluginhost.serve.http;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Suppliers;
import com.google.common.hash.HashFunction;
import com.google.common.hash.Hashing;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.base.platform.Text;
import dev.pluginhost.base.platform.VersionedFile;
import java.io.IOException;
import java.nio.file.Files;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.function.Supplier;

/**
 * The host's secret. Agents present it, and sessions and the host's proof of identity are signed
 * with it.
 */
public final class AccessToken {
  private static final int VERSION = 1;

  private final String value;

  /** The JDK takes 25 ms to make its first one, which it can do while the servers start. */
  private final Supplier<HashFunction> signer;

  public AccessToken(String value) {
    checkArgument(!value.isEmpty(), "The token is empty");
    this.value = value;
    this.signer = Suppliers.memoize(() -> Hashing.hmacSha256(value.getBytes(UTF_8)));
  }

  public static AccessToken random() {
    byte[] bytes = new byte[32];
    new SecureRandom().nextBytes(bytes);
    return new AccessToken(HexFormat.of().formatHex(bytes));
  }

  /** The token in the state folder, which the first use generates. */
  public static AccessToken stored(Environment environment) throws IOException {
    VersionedFile file = new VersionedFile(environment.state().resolve("token.json"), VERSION);
    if (!Files.exists(file.path())) {
      try {
        file.createIfAbsent(Json.object().put("token", random().value));
      } catch (IOException e) {
        throw new IOException(
            "Cannot save a token: %s. Give one in %s"
                .formatted(Text.of(e), Environment.TOKEN_VARIABLE),
            e);
      }
    }
    return new AccessToken(
        file.read()
            .map(content -> content.path("token").asText())
            .filter(token -> !token.isEmpty())
            .orElseThrow(() -> new IOException(file.path() + " is damaged: it holds no token")));
  }

  public String value() {
    return value;
  }

  /** A signature that is good for one purpose only. */
  public String sign(String purpose, String text) {
    return signer.get().hashString(purpose + ":" + text, UTF_8).toString();
  }

  /**
   * What the host on {@code port} answers to a challenge. With the port in it, it cannot be
   * relayed.
   */
  public String proof(int port, String challenge) {
    return sign("proof", port + ":" + challenge);
  }

  /** Compares in a time that does not tell where two secrets differ. */
  public static boolean same(String presented, String expected) {
    return MessageDigest.isEqual(presented.getBytes(UTF_8), expected.getBytes(UTF_8));
  }
}
