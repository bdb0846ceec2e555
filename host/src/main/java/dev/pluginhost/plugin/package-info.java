/**
 * Layer 5 of 9: plugins. It finds, loads, reloads and calls them, in Java or JavaScript, and runs
 * their hooks. This package has what both languages share. Code belongs here if it is about a
 * plugin, whatever else its project holds.
 */
@NullMarked
package dev.pluginhost.plugin;

import org.jspecify.annotations.NullMarked;
