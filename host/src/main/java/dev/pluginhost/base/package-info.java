/**
 * Layer 1 of 9: what any program might need. JSON, queues, futures and back-off, files and the
 * machine, and the log. Code belongs here if it knows nothing of MCP, of the config or of plugins,
 * and uses no other layer.
 */
@NullMarked
package dev.pluginhost.base;

import org.jspecify.annotations.NullMarked;
