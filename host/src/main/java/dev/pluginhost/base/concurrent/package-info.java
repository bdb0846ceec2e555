/** Time, threads and orderly shutdown, behind types that tests can drive by hand. */
@NullMarked
package dev.pluginhost.base.concurrent;

import org.jspecify.annotations.NullMarked;
