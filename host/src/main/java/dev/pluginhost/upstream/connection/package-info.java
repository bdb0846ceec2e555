/**
 * The client side of MCP over one transport: handshake, listing and the table of open requests. It
 * relays raw JSON-RPC, since the SDK's client hides drops, resends by itself and loses unknown
 * fields.
 */
@NullMarked
package dev.pluginhost.upstream.connection;

import org.jspecify.annotations.NullMarked;
