/**
 * The narrow Java services beneath the built-in modules. Only the runtime's own scripts see them.
 */
@NullMarked
package dev.pluginhost.runtime.binding;

import org.jspecify.annotations.NullMarked;
