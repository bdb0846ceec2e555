/** Reads the log files back, with or without a running host. */
@NullMarked
package dev.pluginhost.cli.logs;

import org.jspecify.annotations.NullMarked;
