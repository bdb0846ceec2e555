/** Finds JavaScript and TypeScript plugins, and stands in for them while they run in a worker. */
@NullMarked
package dev.pluginhost.plugin.js;

import org.jspecify.annotations.NullMarked;
