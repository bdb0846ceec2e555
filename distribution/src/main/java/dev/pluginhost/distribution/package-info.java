/** Packs the host with a Java runtime, for people who have none. */
@NullMarked
package dev.pluginhost.distribution;

import org.jspecify.annotations.NullMarked;
