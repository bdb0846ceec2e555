package dev.pluginhost.base.platform;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;

/** A text that changes when a file does, and is the same in every process. */
public final class FileStamp {
  public static final String MISSING = "missing";

  private FileStamp() {}

  public static String of(Path file) {
    try {
      BasicFileAttributes found = Files.readAttributes(file, BasicFileAttributes.class);
      return found.lastModifiedTime() + " " + found.size() + " " + found.fileKey();
    } catch (IOException e) {
      return MISSING;
    }
  }
}
