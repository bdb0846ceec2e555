/** Translates an agent's own server entries into OpenCode's shape. It reads and writes no file. */
@NullMarked
package dev.pluginhost.cli.adopt;

import org.jspecify.annotations.NullMarked;
