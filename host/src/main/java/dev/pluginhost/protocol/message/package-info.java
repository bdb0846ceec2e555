/** JSON-RPC messages, MCP's revisions and its kinds of list. */
@NullMarked
package dev.pluginhost.protocol.message;

import org.jspecify.annotations.NullMarked;
