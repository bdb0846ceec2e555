/** The projects that {@code plugin new} writes. */
@NullMarked
package dev.pluginhost.cli.scaffold;

import org.jspecify.annotations.NullMarked;
