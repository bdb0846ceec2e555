/** The logger that every class uses. It depends on nothing else in the host. */
@NullMarked
package dev.pluginhost.base.masking;

import org.jspecify.annotations.NullMarked;
