/** Prometheus metrics. Micrometer's classes are loaded by the first scrape, and not before. */
@NullMarked
package dev.pluginhost.serve.metrics;

import org.jspecify.annotations.NullMarked;
