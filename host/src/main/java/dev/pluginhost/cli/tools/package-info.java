/** The commands that list and use tools, resources and prompts, as an agent would. */
@NullMarked
package dev.pluginhost.cli.tools;

import org.jspecify.annotations.NullMarked;
