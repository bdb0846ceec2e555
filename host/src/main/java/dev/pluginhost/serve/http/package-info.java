/** The HTTP server: who may talk to it, how it is found, and how a request reaches its route. */
@NullMarked
package dev.pluginhost.serve.http;

import org.jspecify.annotations.NullMarked;
