/** The {@code mcp} commands, which show, steer and configure servers. */
@NullMarked
package dev.pluginhost.cli.servers;

import org.jspecify.annotations.NullMarked;
