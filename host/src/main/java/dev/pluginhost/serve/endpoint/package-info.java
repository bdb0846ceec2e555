/** The server side of MCP, which agents reach over Streamable HTTP or standard input and output. */
@NullMarked
package dev.pluginhost.serve.endpoint;

import org.jspecify.annotations.NullMarked;
