/** A recovery, shown on the sample plugins. */
@NullMarked
package dev.pluginhost.cli.demo;

import org.jspecify.annotations.NullMarked;
