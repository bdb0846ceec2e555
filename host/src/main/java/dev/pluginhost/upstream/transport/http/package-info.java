/** A server behind an {@code http} or {@code https} URL: Streamable HTTP, or else legacy SSE. */
@NullMarked
package dev.pluginhost.upstream.transport.http;

import org.jspecify.annotations.NullMarked;
