/**
 * Layer 4 of 9: reaching a server. Processes, the network, OAuth, transports, one connection, and
 * the supervisor that keeps it alive. Code belongs here if it is about one server, whichever
 * project or agent uses it.
 */
@NullMarked
package dev.pluginhost.upstream;

import org.jspecify.annotations.NullMarked;
