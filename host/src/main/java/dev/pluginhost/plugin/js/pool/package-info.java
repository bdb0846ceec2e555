/** Starts, watches and replaces the worker JVMs in which JavaScript plugins run. */
@NullMarked
package dev.pluginhost.plugin.js.pool;

import org.jspecify.annotations.NullMarked;
