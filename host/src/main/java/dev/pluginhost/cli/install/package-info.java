/** Adds the host to an agent, and takes it away again. */
@NullMarked
package dev.pluginhost.cli.install;

import org.jspecify.annotations.NullMarked;
