/** Passes every tool call through the hooks of its project's plugins. */
@NullMarked
package dev.pluginhost.plugin.hooks;

import org.jspecify.annotations.NullMarked;
