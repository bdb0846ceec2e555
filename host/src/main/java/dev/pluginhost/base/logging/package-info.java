/** The host's log: one masked line per entry, to stderr and a rotated file. */
@NullMarked
package dev.pluginhost.base.logging;

import org.jspecify.annotations.NullMarked;
