/**
 * What every command of the command line shares: its options, its output, and its way to a running
 * host.
 */
@NullMarked
package dev.pluginhost.cli.client;

import org.jspecify.annotations.NullMarked;
