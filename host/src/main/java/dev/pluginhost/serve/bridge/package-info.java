/** The host's side of the OpenCode bridge, and the life of a host that was started on demand. */
@NullMarked
package dev.pluginhost.serve.bridge;

import org.jspecify.annotations.NullMarked;
