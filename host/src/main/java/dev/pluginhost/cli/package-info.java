/**
 * Layer 9 of 9: the command line. Each command, {@code attach}, {@code install} with what each
 * agent needs, scaffolds and the demo. Code belongs here if it reads arguments or prints for a
 * person. Nothing uses this layer.
 */
@NullMarked
package dev.pluginhost.cli;

import org.jspecify.annotations.NullMarked;
