/** The commands by which agents other than OpenCode reach the shared host. */
@NullMarked
package dev.pluginhost.cli.attach;

import org.jspecify.annotations.NullMarked;
