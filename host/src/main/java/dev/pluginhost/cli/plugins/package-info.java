/** The {@code plugin} commands, which show, try and configure plugins. */
@NullMarked
package dev.pluginhost.cli.plugins;

import org.jspecify.annotations.NullMarked;
