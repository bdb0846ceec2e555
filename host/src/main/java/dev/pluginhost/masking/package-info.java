/** The logger that every class uses. It depends on nothing else in the host. */
@NullMarked
package dev.pluginhost.masking;

import org.jspecify.annotations.NullMarked;
