/** The page that shows and steers the host, the routes behind it, and the command that opens it. */
@NullMarked
package dev.pluginhost.serve.dashboard;

import org.jspecify.annotations.NullMarked;
