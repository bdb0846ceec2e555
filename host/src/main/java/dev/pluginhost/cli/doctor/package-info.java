/** What {@code doctor} examines: one class for each subject, listed in {@code Checkup}. */
@NullMarked
package dev.pluginhost.cli.doctor;

import org.jspecify.annotations.NullMarked;
