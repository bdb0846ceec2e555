/** Installs npm packages into the host's cache, with the npm or bun of the machine. */
@NullMarked
package dev.pluginhost.plugin.js.npm;

import org.jspecify.annotations.NullMarked;
