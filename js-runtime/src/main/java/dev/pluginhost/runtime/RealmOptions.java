package dev.pluginhost.runtime;

import com.google.common.collect.ImmutableMap;
import java.nio.file.Path;
import java.util.Map;

/**
 * What a realm starts with.
 *
 * @param name names the realm's threads
 * @param directory the first value of {@code process.cwd()}
 * @param environment the first content of {@code process.env}
 */
public record RealmOptions(
    String name,
    Path directory,
    Map<String, String> environment,
    RealmListener listener,
    ModuleSystem modules) {
  public RealmOptions {
    directory = directory.toAbsolutePath();
    environment = ImmutableMap.copyOf(environment);
  }
}
