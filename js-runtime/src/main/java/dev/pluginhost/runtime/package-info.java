/**
 * Runs code written for Bun and Node on GraalJS: the engine, its realms and the built-in registry.
 */
@NullMarked
package dev.pluginhost.runtime;

import org.jspecify.annotations.NullMarked;
