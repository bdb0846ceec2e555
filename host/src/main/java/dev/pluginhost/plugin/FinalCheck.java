package dev.pluginhost.plugin;

import dev.pluginhost.api.BeforeHook;

/**
 * A before-hook that only judges. It runs after every plugin's other before-hooks, so that what it
 * allows, or has the person approve, is what runs.
 */
@FunctionalInterface
public interface FinalCheck extends BeforeHook {}
