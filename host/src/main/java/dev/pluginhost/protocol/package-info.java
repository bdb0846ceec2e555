/**
 * Layer 2 of 9: what MCP says. Its messages and revisions, and a call with its deadline and its
 * outcomes. Code belongs here if the side that faces agents and the side that faces servers both
 * need it, and it does no I/O.
 */
@NullMarked
package dev.pluginhost.protocol;

import org.jspecify.annotations.NullMarked;
