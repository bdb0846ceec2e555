package dev.pluginhost.plugin.js.npm;

import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A package as a config names it.
 *
 * @param name the folder that it gets in {@code node_modules}
 * @param range a version, a range, a tag or an address, as {@code package.json} takes it
 */
public record NpmSpec(String name, String range) {
  private static final Pattern NAMED =
      Pattern.compile("((?:@\\w[\\w.~-]*/)?\\w[\\w.~-]*)(?:@(.*))?");
  private static final Pattern LAST_NAME =
      Pattern.compile("(\\w[\\w.-]*?)(?:\\.git|\\.tgz|\\.tar\\.gz)?/?(?:[#?].*)?$");

  /** Reads {@code name}, {@code name@range}, or the address of a repository or a tarball. */
  public static NpmSpec parse(String spec) {
    Matcher named = NAMED.matcher(spec);
    if (named.matches() && !spec.startsWith("git@")) {
      String range = named.group(2);
      return new NpmSpec(named.group(1), range == null || range.isEmpty() ? "latest" : range);
    }
    Matcher last = LAST_NAME.matcher(spec);
    return new NpmSpec(last.find() ? last.group(1) : "plugin", spec);
  }

  public Dependencies asDependencies() {
    return new Dependencies(name, Map.of(name, range));
  }
}
