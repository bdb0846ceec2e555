/**
 * The lifecycle manager: state machines that keep each server connected. They do no I/O, and get
 * their clock and randomness from outside.
 */
@NullMarked
package dev.pluginhost.upstream.supervisor;

import org.jspecify.annotations.NullMarked;
