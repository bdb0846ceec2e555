package dev.pluginhost.runtime.binding;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import com.google.common.hash.Hashing;
import java.io.File;
import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.DosFileAttributes;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/** Unix modes and {@code stat}, made up from the basic attributes on Windows as Node does. */
final class FileModes {
  static final boolean UNIX =
      FileSystems.getDefault().supportedFileAttributeViews().contains("unix");

  private static final int TYPE_MASK = 0170000;
  private static final int REGULAR = 0100000;
  private static final int DIRECTORY = 0040000;
  private static final int LINK = 0120000;
  private static final int OWNER_WRITE = 0200;
  private static final int EXACT_BITS_IN_SCRIPTS = 53;

  /** In the order in which the class Stats reads them. */
  private static final List<String> FIELDS =
      List.of(
          "dev",
          "mode",
          "nlink",
          "uid",
          "gid",
          "rdev",
          "ino",
          "size",
          "lastAccessTime",
          "lastModifiedTime",
          "ctime",
          "creationTime");

  private FileModes() {}

  static List<Double> stat(Path path, LinkOption... links) throws IOException {
    // Naming the fields spares the lookup of the owner's and the group's name.
    Map<String, Object> values =
        UNIX
            ? Files.readAttributes(path, "unix:" + String.join(",", FIELDS), links)
            : portableStat(path, links);
    return FIELDS.stream().map(field -> number(values.getOrDefault(field, 0))).toList();
  }

  static int mode(Path path, LinkOption... links) throws IOException {
    return stat(path, links).get(FIELDS.indexOf("mode")).intValue();
  }

  static int kind(File file) {
    try {
      return mode(file.toPath(), NOFOLLOW_LINKS) & TYPE_MASK;
    } catch (IOException | InvalidPathException e) {
      return 0;
    }
  }

  static void setMode(Path path, int mode) throws IOException {
    if (UNIX) {
      Files.setAttribute(path, "unix:mode", mode & ~TYPE_MASK);
    } else {
      Files.setAttribute(path, "dos:readonly", (mode & OWNER_WRITE) == 0);
    }
  }

  /** The permissions to create a file with, so that it is never more open than was asked. */
  static FileAttribute<?>[] initial(int mode) {
    if (!UNIX) {
      return new FileAttribute<?>[0];
    }
    Set<PosixFilePermission> permissions = EnumSet.noneOf(PosixFilePermission.class);
    int bit = 0400;
    for (PosixFilePermission permission : PosixFilePermission.values()) {
      if ((mode & bit) != 0) {
        permissions.add(permission);
      }
      bit >>= 1;
    }
    return new FileAttribute<?>[] {PosixFilePermissions.asFileAttribute(permissions)};
  }

  static Map<String, Object> portableStat(Path path, LinkOption... links) throws IOException {
    BasicFileAttributes basic = Files.readAttributes(path, BasicFileAttributes.class, links);
    boolean link = basic.isSymbolicLink() || (links.length > 0 && isJunction(path, basic));
    int type = link ? LINK : basic.isDirectory() ? DIRECTORY : REGULAR;
    return Map.of(
        "mode",
        type | (isReadOnly(basic) ? 0444 : 0666),
        "ino",
        identity(link ? path : real(path)),
        "nlink",
        1,
        "size",
        basic.size(),
        "lastAccessTime",
        basic.lastAccessTime(),
        "lastModifiedTime",
        basic.lastModifiedTime(),
        "ctime",
        basic.lastModifiedTime(),
        "creationTime",
        basic.creationTime());
  }

  static boolean isReadOnly(BasicFileAttributes attributes) {
    return attributes instanceof DosFileAttributes dos && dos.isReadOnly();
  }

  /**
   * Node takes a junction for a link. To Java it is a folder, and removing a tree would empty its
   * target. OneDrive's folders are reparse points too, but lead to themselves.
   */
  static boolean isJunction(Path path, BasicFileAttributes unfollowed) throws IOException {
    Path parent = path.getParent();
    if (UNIX || !unfollowed.isOther() || parent == null) {
      return false;
    }
    return Files.notExists(path)
        || (Files.isDirectory(path)
            && !path.toRealPath().equals(parent.toRealPath().resolve(path.getFileName())));
  }

  private static Path real(Path path) {
    try {
      return path.toRealPath();
    } catch (IOException aDeviceOrAnAlias) {
      return path;
    }
  }

  /** Java does not tell a file's number on Windows, and scripts tell files apart by it. */
  private static long identity(Path path) {
    long hash = Hashing.murmur3_128().hashUnencodedChars(path.toString()).asLong();
    return hash >>> (Long.SIZE - EXACT_BITS_IN_SCRIPTS);
  }

  private static double number(Object value) {
    return value instanceof FileTime time
        ? time.to(TimeUnit.MICROSECONDS) / 1000.0
        : ((Number) value).doubleValue();
  }
}
