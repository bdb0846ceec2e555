/** The user's rules on which tools an agent may see and call. */
@NullMarked
package dev.pluginhost.project.permission;

import org.jspecify.annotations.NullMarked;
