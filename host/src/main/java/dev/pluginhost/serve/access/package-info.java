/** Named tokens, which can use some tools of one project or read metrics, and nothing else. */
@NullMarked
package dev.pluginhost.serve.access;

import org.jspecify.annotations.NullMarked;
