/** What the host and a worker say to each other over the worker's standard input and output. */
@NullMarked
package dev.pluginhost.plugin.js.protocol;

import org.jspecify.annotations.NullMarked;
