/**
 * Layer 3 of 9: what the user has asked for. It reads and merges OpenCode's files, of either major
 * version, and the host's settings. Code belongs here if it turns their text into checked values.
 * It writes no file and starts no server.
 */
@NullMarked
package dev.pluginhost.config;

import org.jspecify.annotations.NullMarked;
