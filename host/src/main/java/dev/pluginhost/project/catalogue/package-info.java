/** The tool list that agents see: repaired, sorted, named, saved, and the same through outages. */
@NullMarked
package dev.pluginhost.project.catalogue;

import org.jspecify.annotations.NullMarked;
