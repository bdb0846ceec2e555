package dev.pluginhost.upstream.connection;

import dev.pluginhost.protocol.call.LogLevel;
import java.util.Optional;
import java.util.Set;

/** What agents want to hear from a server unasked. It is told again after every reconnect. */
public record Wishes(Set<String> resources, Optional<LogLevel> logLevel) {}
