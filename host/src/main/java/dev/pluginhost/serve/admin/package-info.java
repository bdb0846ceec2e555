/** The routes that show and steer the host, in the shapes of OpenCode 2 where it has them. */
@NullMarked
package dev.pluginhost.serve.admin;

import org.jspecify.annotations.NullMarked;
