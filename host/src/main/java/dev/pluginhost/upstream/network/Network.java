package dev.pluginhost.upstream.network;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import com.google.common.base.Suppliers;
import com.google.common.net.InetAddresses;
import com.google.common.primitives.Ints;
import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.base.platform.Urls;
import dev.pluginhost.config.NetworkVariables;
import java.io.IOException;
import java.net.InetAddress;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;

/** What the environment says about the way to other machines. */
public final class Network {
  private static final Pattern LIST_SEPARATOR = Pattern.compile("[,\\s]+");

  private final Environment environment;
  private final Supplier<SSLContext> tls;

  public Network(Environment environment) {
    this.environment = environment;
    this.tls = Suppliers.memoize(() -> TrustedCertificates.context(environment));
  }

  /** False if the environment says, in Node's way, to accept any certificate. */
  public boolean checksCertificates() {
    return NetworkVariables.checksCertificates(environment);
  }

  /** Trusts the certificates of the JVM, and those that the environment names. */
  public SSLContext tls() {
    return tls.get();
  }

  /**
   * The proxy for {@code url}, with its port and any credentials. Loopback never has one.
   *
   * @throws IOException naming the variable, if its value is no HTTP proxy
   */
  public Optional<URI> proxyFor(URI url) throws IOException {
    Optional<String> variable = variable(Ascii.toLowerCase(url.getScheme()) + "_proxy");
    if (variable.isEmpty() || Urls.isLoopback(url) || isExempt(url)) {
      return Optional.empty();
    }
    String value = environment.get(variable.get()).orElseThrow().strip();
    Optional<URI> proxy = Urls.parse(value.contains("://") ? value : "http://" + value);
    if (proxy.isEmpty()) {
      // The value stays out of the message, since it may hold a password.
      throw new IOException(
          variable.get()
              + " must be the http:// or https:// URL of a proxy; SOCKS is not supported. NO_PROXY can exempt this server");
    }
    return Optional.of(
        URI.create(
            Ascii.toLowerCase(proxy.get().getScheme())
                + "://"
                + Urls.rawUserInfo(proxy.get()).map(user -> user + "@").orElse("")
                + Urls.host(proxy.get())
                + ":"
                + Urls.port(proxy.get())));
  }

  /** The spelling of a variable that is set. Lower case wins, as in curl. */
  private Optional<String> variable(String name) {
    return Stream.of(name, Ascii.toUpperCase(name))
        .filter(spelling -> environment.get(spelling).isPresent())
        .findFirst();
  }

  private boolean isExempt(URI url) {
    String list = variable("no_proxy").flatMap(environment::get).orElse("");
    return LIST_SEPARATOR
        .splitAsStream(Ascii.toLowerCase(list))
        .anyMatch(entry -> covers(entry, Urls.host(url), Urls.port(url)));
  }

  private static boolean covers(String entry, String host, int port) {
    if (entry.equals("*")) {
      return true;
    }
    String portSuffix = ":" + port;
    String name =
        entry.endsWith(portSuffix) && !InetAddresses.isInetAddress(entry)
            ? entry.substring(0, entry.length() - portSuffix.length())
            : entry;
    if (InetAddresses.isUriInetAddress(host)) {
      return coversAddress(name, InetAddresses.forUriString(host));
    }
    String domain = name.replaceFirst("^\\*?\\.", "");
    return !domain.isEmpty() && (host.equals(domain) || host.endsWith("." + domain));
  }

  /** {@code range} is one address, or a block such as {@code 10.0.0.0/8}. */
  private static boolean coversAddress(String range, InetAddress address) {
    List<String> parts = Splitter.on('/').limit(2).splitToList(range.replaceAll("[\\[\\]]", ""));
    int bits = 8 * address.getAddress().length;
    Integer prefix = parts.size() == 1 ? Integer.valueOf(bits) : Ints.tryParse(parts.get(1));
    if (!InetAddresses.isInetAddress(parts.get(0)) || prefix == null) {
      return false;
    }
    InetAddress first = InetAddresses.forString(parts.get(0));
    int differingBits =
        InetAddresses.toBigInteger(first).xor(InetAddresses.toBigInteger(address)).bitLength();
    return 8 * first.getAddress().length == bits && prefix >= 0 && differingBits <= bits - prefix;
  }
}
