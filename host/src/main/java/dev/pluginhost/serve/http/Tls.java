package dev.pluginhost.serve.http;

import java.nio.file.Path;

/** Who encrypts the traffic with other machines. */
public sealed interface Tls {
  Tls NONE = new None();

  /** Nobody, which will do on loopback only. */
  record None() implements Tls {}

  /** A proxy in front of the host, by the user's word. */
  record ByProxy() implements Tls {}

  /** The host itself, with a chain of certificates and a private key in PEM files. */
  record Own(Path certificate, Path key) implements Tls {}
}
