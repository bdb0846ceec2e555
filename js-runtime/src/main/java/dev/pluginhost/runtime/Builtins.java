package dev.pluginhost.runtime;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The registry of built-in modules, as listed in {@code builtins.txt}. Runs no script. */
public final class Builtins {
  private static final String NODE = "node:";
  private static final Set<String> PREFIX_ONLY = Set.of("node:sea", "node:sqlite", "node:test");
  private static final Splitter WORDS = Splitter.on(CharMatcher.whitespace()).omitEmptyStrings();
  private static final ImmutableMap<String, Entry> ENTRIES = parse();

  /**
   * One module.
   *
   * @param file its script, or null if all of it is unsupported
   * @param names all that Node or Bun exports; those that the script lacks throw when called
   */
  record Entry(@Nullable String file, List<String> names) {}

  private Builtins() {}

  /** The canonical name, such as {@code node:fs} for {@code fs}, if this names a built-in. */
  public static Optional<String> resolve(String specifier) {
    if (ENTRIES.containsKey(specifier)) {
      return Optional.of(specifier);
    }
    return Optional.of(NODE + specifier)
        .filter(name -> ENTRIES.containsKey(name) && !PREFIX_ONLY.contains(name));
  }

  /** Every canonical name. */
  public static List<String> names() {
    return ENTRIES.keySet().asList();
  }

  /** The module's named exports, without {@code default}. */
  public static List<String> exportNames(String specifier) {
    return entry(specifier).names();
  }

  static Entry entry(String specifier) {
    return resolve(specifier)
        .map(ENTRIES::get)
        .orElseThrow(() -> new IllegalArgumentException("No such built-in module: " + specifier));
  }

  private static ImmutableMap<String, Entry> parse() {
    ImmutableMap.Builder<String, Entry> entries = ImmutableMap.builder();
    String text = BundledText.read("/dev/pluginhost/runtime/builtins.txt");
    for (String paragraph : Splitter.on("\n\n").split(text.replace("\r", ""))) {
      if (!paragraph.startsWith("#")) {
        List<String> words = WORDS.splitToList(paragraph);
        String file = words.get(1).equals("-") ? null : words.get(1);
        entries.put(words.get(0), new Entry(file, words.subList(2, words.size())));
      }
    }
    return entries.buildOrThrow();
  }
}
