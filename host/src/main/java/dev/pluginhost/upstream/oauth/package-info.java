/**
 * Logins to remote servers: how they are made, kept and renewed. Nimbus is loaded only to make or
 * renew one.
 */
@NullMarked
package dev.pluginhost.upstream.oauth;

import org.jspecify.annotations.NullMarked;
