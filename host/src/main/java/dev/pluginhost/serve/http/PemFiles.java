package dev.pluginhost.serve.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.pluginhost.base.platform.Text;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Reads a certificate chain and its key as certbot, cert-manager and OpenSSL write them. */
final class PemFiles {
  /** Of a key store that is only ever in memory. */
  static final String PASSWORD = "unused";

  private static final int MAX_BYTES = 1 << 20;

  private PemFiles() {}

  static KeyStore load(Tls.Own files) throws IOException {
    Certificate[] chain = chainIn(files.certificate());
    List<byte[]> keys = blocksIn(files.key(), "PRIVATE KEY");
    if (keys.isEmpty()) {
      throw new IOException(
          "%s holds no unencrypted PKCS #8 key (\"BEGIN PRIVATE KEY\"). \"openssl pkey -in OLD -out NEW\" converts other kinds"
              .formatted(files.key()));
    }
    try {
      PrivateKey key = keyFor(chain[0].getPublicKey(), keys.get(0));
      KeyStore store = KeyStore.getInstance("PKCS12");
      store.load(null, null);
      store.setKeyEntry("host", key, PASSWORD.toCharArray(), chain);
      return store;
    } catch (GeneralSecurityException e) {
      throw new IOException(
          "%s and %s do not go together: %s"
              .formatted(files.key(), files.certificate(), Text.of(e)),
          e);
    }
  }

  private static Certificate[] chainIn(Path file) throws IOException {
    List<Certificate> chain = new ArrayList<>();
    try {
      for (byte[] block : blocksIn(file, "CERTIFICATE")) {
        chain.add(
            CertificateFactory.getInstance("X.509")
                .generateCertificate(new ByteArrayInputStream(block)));
      }
    } catch (GeneralSecurityException e) {
      throw new IOException(file + " holds a damaged certificate: " + Text.of(e), e);
    }
    if (chain.isEmpty()) {
      throw new IOException(file + " holds no certificate (\"BEGIN CERTIFICATE\")");
    }
    return chain.toArray(Certificate[]::new);
  }

  /** Tries the key, or a wrong one would show only as failed handshakes on other machines. */
  private static PrivateKey keyFor(PublicKey certified, byte[] encoded)
      throws GeneralSecurityException {
    String algorithm = certified.getAlgorithm();
    PrivateKey key =
        KeyFactory.getInstance(algorithm).generatePrivate(new PKCS8EncodedKeySpec(encoded));
    Signature signature =
        Signature.getInstance(
            Map.of("RSA", "SHA256withRSA", "EC", "SHA256withECDSA")
                .getOrDefault(algorithm, algorithm));
    signature.initSign(key);
    byte[] signed = signature.sign();
    signature.initVerify(certified);
    if (!signature.verify(signed)) {
      throw new GeneralSecurityException("the certificate is for another key");
    }
    return key;
  }

  private static List<byte[]> blocksIn(Path file, String label) throws IOException {
    String text;
    try (InputStream in = Files.newInputStream(file)) {
      text = new String(in.readNBytes(MAX_BYTES + 1), ISO_8859_1);
    } catch (IOException e) {
      throw new IOException("Cannot read " + file + ": " + Text.of(e), e);
    }
    if (text.length() > MAX_BYTES) {
      throw new IOException(file + " is larger than the limit of " + (MAX_BYTES >> 20) + " MB");
    }
    try {
      return Pattern.compile("-----BEGIN " + label + "-----([^-]*+)-----END")
          .matcher(text)
          .results()
          .map(block -> Base64.getMimeDecoder().decode(block.group(1)))
          .toList();
    } catch (IllegalArgumentException e) {
      throw new IOException(file + " is damaged: it is not valid Base64", e);
    }
  }
}
