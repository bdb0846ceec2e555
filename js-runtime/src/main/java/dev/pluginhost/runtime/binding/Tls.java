package dev.pluginhost.runtime.binding;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.X509TrustManager;
import org.jspecify.annotations.Nullable;

/** The client's side of a TLS handshake. */
final class Tls {
  private Tls() {}

  static SSLSocket handshake(
      Socket plain, String serverName, boolean verify, @Nullable String authorities)
      throws IOException, GeneralSecurityException {
    SSLSocket socket =
        (SSLSocket)
            context(verify, authorities)
                .getSocketFactory()
                .createSocket(plain, serverName, plain.getPort(), true);
    if (verify) {
      SSLParameters parameters = socket.getSSLParameters();
      parameters.setEndpointIdentificationAlgorithm("HTTPS");
      socket.setSSLParameters(parameters);
    }
    socket.startHandshake();
    return socket;
  }

  private static SSLContext context(boolean verify, @Nullable String authorities)
      throws IOException, GeneralSecurityException {
    if (!verify) {
      return TrustedRoots.context(new AnyServer());
    }
    if (authorities == null) {
      return TrustedRoots.byDefault();
    }
    InputStream pem = new ByteArrayInputStream(authorities.getBytes(UTF_8));
    return TrustedRoots.context(
        TrustedRoots.only(CertificateFactory.getInstance("X.509").generateCertificates(pem)));
  }

  /** For a script that has asked for {@code rejectUnauthorized: false}. */
  private static final class AnyServer implements X509TrustManager {
    @Override
    public void checkServerTrusted(X509Certificate[] chain, String authType) {}

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String authType) {
      throw new UnsupportedOperationException();
    }

    @Override
    public X509Certificate[] getAcceptedIssuers() {
      return new X509Certificate[0];
    }
  }
}
