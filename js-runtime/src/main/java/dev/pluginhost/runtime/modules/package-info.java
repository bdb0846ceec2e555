/** Finds, translates and links ES modules, CommonJS and TypeScript the way Bun does. */
@NullMarked
package dev.pluginhost.runtime.modules;

import org.jspecify.annotations.NullMarked;
