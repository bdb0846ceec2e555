/**
 * The machine that the host runs on: its environment, folders and files, and the secrets in them.
 */
@NullMarked
package dev.pluginhost.base.platform;

import org.jspecify.annotations.NullMarked;
