/** A tool call and its reply, as every stage from the endpoint to the supervisor sees them. */
@NullMarked
package dev.pluginhost.protocol.call;

import org.jspecify.annotations.NullMarked;
