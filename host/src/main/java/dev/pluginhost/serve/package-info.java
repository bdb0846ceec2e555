/**
 * Layer 7 of 9: facing agents and people. The MCP endpoint, HTTP, tokens, the admin API, the routes
 * for OpenCode's bridge, the dashboard and metrics. Code belongs here if it reads a request or
 * writes a response.
 */
@NullMarked
package dev.pluginhost.serve;

import org.jspecify.annotations.NullMarked;
