/** The built-in transports. They implement the same SPI as a plugin's, and hold no retry logic. */
@NullMarked
package dev.pluginhost.upstream.transport;

import org.jspecify.annotations.NullMarked;
