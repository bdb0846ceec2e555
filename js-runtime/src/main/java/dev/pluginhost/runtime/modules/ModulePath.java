package dev.pluginhost.runtime.modules;

import java.io.File;
import java.net.URI;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.WatchEvent;
import java.nio.file.WatchKey;
import java.nio.file.WatchService;
import org.jspecify.annotations.Nullable;

/**
 * A specifier and its importer, dressed as a path. GraalJS resolves an import by calling {@link
 * #resolveSibling(String)} on the importer's path, which is the only place where both are seen.
 */
record ModulePath(@Nullable String importer, String specifier) implements Path {
  @Override
  public Path resolveSibling(String other) {
    return new ModulePath(specifier, other);
  }

  @Override
  public boolean isAbsolute() {
    return true;
  }

  @Override
  public Path toAbsolutePath() {
    return this;
  }

  @Override
  public Path normalize() {
    return this;
  }

  @Override
  public Path getFileName() {
    return this;
  }

  @Override
  public int getNameCount() {
    return 1;
  }

  @Override
  public @Nullable Path getRoot() {
    return null;
  }

  @Override
  public @Nullable Path getParent() {
    return null;
  }

  @Override
  public URI toUri() {
    return new File(specifier).toURI();
  }

  @Override
  public String toString() {
    return specifier;
  }

  @Override
  public int compareTo(Path other) {
    return specifier.compareTo(other.toString());
  }

  @Override
  public FileSystem getFileSystem() {
    return FileSystems.getDefault();
  }

  @Override
  public Path getName(int index) {
    throw notAFile();
  }

  @Override
  public Path subpath(int beginIndex, int endIndex) {
    throw notAFile();
  }

  @Override
  public boolean startsWith(Path other) {
    return equals(other);
  }

  @Override
  public boolean endsWith(Path other) {
    return equals(other);
  }

  @Override
  public Path resolve(Path other) {
    throw notAFile();
  }

  @Override
  public Path relativize(Path other) {
    return other;
  }

  @Override
  public Path toRealPath(LinkOption... options) {
    throw notAFile();
  }

  @Override
  public WatchKey register(
      WatchService watcher, WatchEvent.Kind<?>[] events, WatchEvent.Modifier... modifiers) {
    throw notAFile();
  }

  private UnsupportedOperationException notAFile() {
    return new UnsupportedOperationException(specifier + " is a module, not a file");
  }
}
