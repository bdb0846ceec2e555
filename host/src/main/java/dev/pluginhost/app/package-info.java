/**
 * Layer 8 of 9: the host as a whole. It lists the Guice modules, and starts and stops what they
 * make. Code belongs here if it only puts parts together. {@code dev.pluginhost.embed} is in this
 * layer too, under the name that programs know it by.
 */
@NullMarked
package dev.pluginhost.app;

import org.jspecify.annotations.NullMarked;
