/** A server that runs as a child process and speaks one JSON message per line. */
@NullMarked
package dev.pluginhost.upstream.transport.stdio;

import org.jspecify.annotations.NullMarked;
