/** How the host reaches other machines: proxies, trusted certificates and the HTTP client. */
@NullMarked
package dev.pluginhost.upstream.network;

import org.jspecify.annotations.NullMarked;
