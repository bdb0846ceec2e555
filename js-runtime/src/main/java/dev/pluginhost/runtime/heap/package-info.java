/** Measures how much of the heap each realm holds, which neither the JVM nor GraalJS can tell. */
@NullMarked
package dev.pluginhost.runtime.heap;

import org.jspecify.annotations.NullMarked;
