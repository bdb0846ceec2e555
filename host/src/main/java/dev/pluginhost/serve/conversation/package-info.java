/** What Claude Code, Codex and Gemini CLI report of their conversations, for the plugins' hooks. */
@NullMarked
package dev.pluginhost.serve.conversation;

import org.jspecify.annotations.NullMarked;
