/**
 * Changes OpenCode's config files for {@code add} and {@code remove}, and keeps every other byte.
 */
@NullMarked
package dev.pluginhost.cli.edit;

import org.jspecify.annotations.NullMarked;
