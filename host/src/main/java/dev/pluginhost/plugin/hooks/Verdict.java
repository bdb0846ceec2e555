package dev.pluginhost.plugin.hooks;

import dev.pluginhost.protocol.call.Invocation;

/** What the before-hooks made of a call. */
public sealed interface Verdict {
  /** No hook objected. The invocation has the arguments that the last one returned. */
  record Allow(Invocation invocation) implements Verdict {}

  record Block(String reason) implements Verdict {}
}
