/** JSON trees, read and written without losing a field or a digit. */
@NullMarked
package dev.pluginhost.base.json;

import org.jspecify.annotations.NullMarked;
