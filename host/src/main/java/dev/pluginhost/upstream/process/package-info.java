/** Starts child processes and makes sure that they end, with all that they started. */
@NullMarked
package dev.pluginhost.upstream.process;

import org.jspecify.annotations.NullMarked;
