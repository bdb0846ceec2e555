/** Starts, watches and replaces the workers in which JavaScript plugins run: JVMs and Bun. */
@NullMarked
package dev.pluginhost.plugin.js.pool;

import org.jspecify.annotations.NullMarked;
