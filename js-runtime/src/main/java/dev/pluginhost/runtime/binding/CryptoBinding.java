package dev.pluginhost.runtime.binding;

import static java.util.Objects.requireNonNullElse;

import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.security.spec.AlgorithmParameterSpec;
import java.util.UUID;
import javax.crypto.Cipher;
import javax.crypto.Mac;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/** Randomness, digests and AES from the JDK. Algorithms have their Java names. */
final class CryptoBinding implements Binding {
  private static final SecureRandom RANDOM = new SecureRandom();

  @Exposed
  byte[] random(int size) {
    byte[] bytes = new byte[size];
    RANDOM.nextBytes(bytes);
    return bytes;
  }

  @Exposed
  String uuid() {
    return UUID.randomUUID().toString();
  }

  @Exposed
  Digest digest(String algorithm) throws GeneralSecurityException {
    return new Digest(MessageDigest.getInstance(algorithm));
  }

  @Exposed
  Hmac hmac(String algorithm, byte[] key) throws GeneralSecurityException {
    return new Hmac(mac(algorithm, key));
  }

  /** The JDK's own takes the password as characters, and scripts give bytes. */
  @Exposed
  byte[] pbkdf2(String algorithm, byte[] password, byte[] salt, int rounds, int size)
      throws GeneralSecurityException {
    Mac mac = mac(algorithm, password);
    byte[] key = new byte[size];
    for (int offset = 0, block = 1; offset < size; offset += mac.getMacLength(), block++) {
      mac.update(salt);
      byte[] link = ByteBuffer.allocate(Integer.BYTES).putInt(block).array();
      for (int round = 0; round < rounds; round++) {
        link = mac.doFinal(link);
        for (int i = 0; i < link.length && offset + i < size; i++) {
          key[offset + i] ^= link[i];
        }
      }
    }
    return key;
  }

  @Exposed
  boolean equal(byte[] left, byte[] right) {
    return MessageDigest.isEqual(left, right);
  }

  /** In GCM mode the tag follows the cipher text, in both directions. */
  @Exposed
  Aes cipher(String mode, boolean encrypt, byte[] key, byte[] iv, boolean padded, int tagBytes)
      throws GeneralSecurityException {
    Cipher cipher = Cipher.getInstance("AES/" + mode + (padded ? "/PKCS5Padding" : "/NoPadding"));
    AlgorithmParameterSpec parameters =
        switch (mode) {
          case "GCM" -> new GCMParameterSpec(tagBytes * Byte.SIZE, iv);
          case "ECB" -> null;
          default -> new IvParameterSpec(iv);
        };
    cipher.init(
        encrypt ? Cipher.ENCRYPT_MODE : Cipher.DECRYPT_MODE,
        new SecretKeySpec(key, "AES"),
        parameters);
    return new Aes(cipher);
  }

  private static Mac mac(String digest, byte[] key) throws GeneralSecurityException {
    String name = "Hmac" + digest.replace("SHA-", "SHA");
    Mac mac = Mac.getInstance(name);
    // Java refuses an empty key. HMAC pads with zeros, so a zero byte is the same key.
    mac.init(new SecretKeySpec(key.length == 0 ? new byte[1] : key, name));
    return mac;
  }

  static final class Digest implements Binding {
    private final MessageDigest digest;

    Digest(MessageDigest digest) {
      this.digest = digest;
    }

    @Exposed
    void update(byte[] bytes) {
      digest.update(bytes);
    }

    @Exposed
    byte[] finish() {
      return digest.digest();
    }

    @Exposed
    Digest copy() throws CloneNotSupportedException {
      return new Digest((MessageDigest) digest.clone());
    }
  }

  static final class Hmac implements Binding {
    private final Mac mac;

    Hmac(Mac mac) {
      this.mac = mac;
    }

    @Exposed
    void update(byte[] bytes) {
      mac.update(bytes);
    }

    @Exposed
    byte[] finish() {
      return mac.doFinal();
    }

    @Exposed
    Hmac copy() throws CloneNotSupportedException {
      return new Hmac((Mac) mac.clone());
    }
  }

  static final class Aes implements Binding {
    private final Cipher cipher;

    Aes(Cipher cipher) {
      this.cipher = cipher;
    }

    @Exposed
    void authenticate(byte[] data) {
      cipher.updateAAD(data);
    }

    @Exposed
    byte[] update(byte[] data) {
      return requireNonNullElse(cipher.update(data), new byte[0]);
    }

    @Exposed
    byte[] finish() throws GeneralSecurityException {
      return cipher.doFinal();
    }
  }
}
