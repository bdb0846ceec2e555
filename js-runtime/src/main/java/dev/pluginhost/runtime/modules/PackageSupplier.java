package dev.pluginhost.runtime.modules;

import java.nio.file.Path;
import java.util.Optional;

/** Has the last word on a package that no {@code node_modules} above the importer holds. */
@FunctionalInterface
public interface PackageSupplier {
  PackageSupplier NONE = (name, subpath, from) -> Optional.empty();

  /**
   * May block the importing script.
   *
   * @param subpath what is imported from the package: {@code .} or {@code ./some/entry}
   * @param from the folder of the importer
   */
  Optional<Entry> supply(String name, String subpath, Path from) throws ModuleException;

  /** An entry of the package in {@code folder}, which may be one of {@link ModuleFiles#bundled}. */
  record Entry(Path folder, String subpath) {}
}
