package dev.pluginhost.plugin.hooks;

/** Something that a project's plugins may want to be told of by an agent. */
public enum Need {
  BEFORE,
  AFTER,
  EVENTS,
  PROMPTS,
  COMPACTION
}
