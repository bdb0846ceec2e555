package dev.pluginhost.runtime.binding;

/** An object whose {@link Exposed} methods, and nothing else, a script may call. */
public interface Binding {}
