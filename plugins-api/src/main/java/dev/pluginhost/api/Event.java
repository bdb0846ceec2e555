package dev.pluginhost.api;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Something that happened in the project.
 *
 * @param type such as {@code mcp.status.changed}, {@code mcp.tools.changed} or {@code
 *     config.changed}; or, from an agent's hooks, {@code session.idle} or {@code file.edited}
 */
public record Event(String type, Map<String, @Nullable Object> data) {}
