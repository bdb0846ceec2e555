/**
 * Layer 6 of 9: one scope's view. It puts config, plugins and servers together, lists what they
 * offer, and takes a call through {@code CallPipeline}. Code belongs here if it decides what an
 * agent sees or may do, however that agent is connected.
 */
@NullMarked
package dev.pluginhost.project;

import org.jspecify.annotations.NullMarked;
