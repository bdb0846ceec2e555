/** The worker process, and the only package of the host that touches GraalJS. */
@NullMarked
package dev.pluginhost.plugin.js.worker;

import org.jspecify.annotations.NullMarked;
