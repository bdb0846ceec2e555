/**
 * Changes config files, for {@code add}, {@code remove} and {@code install}, and keeps every other
 * byte.
 */
@NullMarked
package dev.pluginhost.cli.edit;

import org.jspecify.annotations.NullMarked;
