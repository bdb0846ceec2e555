/**
 * What has happened in each open scope, kept in bounded memory for the dashboard and the metrics.
 */
@NullMarked
package dev.pluginhost.serve.activity;

import org.jspecify.annotations.NullMarked;
