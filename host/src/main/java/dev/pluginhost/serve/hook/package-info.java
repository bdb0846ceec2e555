/** One table for each agent: its hooks and tools in OpenCode's terms, and how it is answered. */
@NullMarked
package dev.pluginhost.serve.hook;

import org.jspecify.annotations.NullMarked;
