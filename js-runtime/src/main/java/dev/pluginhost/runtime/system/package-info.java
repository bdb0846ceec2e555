/** What the JDK says of the system, where that needs correcting. The host uses it too. */
@NullMarked
package dev.pluginhost.runtime.system;

import org.jspecify.annotations.NullMarked;
