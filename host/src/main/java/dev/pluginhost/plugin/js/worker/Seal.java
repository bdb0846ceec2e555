package dev.pluginhost.plugin.js.worker;

import com.google.common.hash.Hashing;
import java.security.GeneralSecurityException;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/** Encrypts what was made of a text, so that only somebody who has that very text can read it. */
final class Seal {
  static final int NONCE_BYTES = 12;
  private static final int TAG_BITS = 128;

  private final SecretKeySpec key;

  Seal(String text) {
    key = new SecretKeySpec(Hashing.sha256().hashUnencodedChars(text).asBytes(), "AES");
  }

  byte[] close(byte[] nonce, byte[] content) throws GeneralSecurityException {
    return cipher(Cipher.ENCRYPT_MODE, nonce).doFinal(content);
  }

  /** Fails if it was sealed with another text, or is damaged. */
  byte[] open(byte[] nonce, byte[] sealed) throws GeneralSecurityException {
    return cipher(Cipher.DECRYPT_MODE, nonce).doFinal(sealed);
  }

  private Cipher cipher(int mode, byte[] nonce) throws GeneralSecurityException {
    Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
    cipher.init(mode, key, new GCMParameterSpec(TAG_BITS, nonce));
    return cipher;
  }
}
