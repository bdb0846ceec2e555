package dev.pluginhost.runtime.binding;

import com.google.common.net.InetAddresses;
import java.net.InetAddress;

/** Writes IP addresses as Node does: compressed, and without a zone. */
final class Addresses {
  private Addresses() {}

  static String format(InetAddress address) {
    String text = InetAddresses.toAddrString(address);
    int zone = text.indexOf('%');
    return zone < 0 ? text : text.substring(0, zone);
  }
}
