package dev.pluginhost.runtime.binding;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.stream.Collectors.joining;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessMode;
import java.nio.file.AtomicMoveNotSupportedException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileStore;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributeView;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** The system calls beneath {@code node:fs}. Every path is absolute. */
final class FileBinding implements Binding {
  private final Resources resources;

  FileBinding(Resources resources) {
    this.resources = resources;
  }

  @Exposed
  boolean exists(String path) {
    return new File(path).exists();
  }

  @Exposed
  boolean isExecutableFile(String path) {
    File file = new File(path);
    if (file.isFile()) {
      return file.canExecute();
    }
    // An alias from the Store, as python.exe often is, starts although Java cannot follow it.
    try {
      return OsBinding.WINDOWS && !file.isDirectory() && attributes(path).isOther();
    } catch (IOException | InvalidPathException missing) {
      return false;
    }
  }

  @Exposed
  void access(String path, int mode) throws IOException {
    List<AccessMode> wanted = new ArrayList<>();
    AccessMode[] byBit = {AccessMode.EXECUTE, AccessMode.WRITE, AccessMode.READ};
    for (int bit = 0; bit < byBit.length; bit++) {
      if ((mode & (1 << bit)) != 0) {
        wanted.add(byBit[bit]);
      }
    }
    if (OsBinding.WINDOWS) {
      wanted.remove(AccessMode.EXECUTE);
    }
    Path file = Path.of(path);
    file.getFileSystem().provider().checkAccess(file, wanted.toArray(AccessMode[]::new));
  }

  @Exposed
  List<Double> stat(String path, boolean follow) throws IOException {
    return FileModes.stat(Path.of(path), links(follow));
  }

  /** The sorted names, each followed by a slash: one string crosses faster than a list. */
  @Exposed
  String list(String path) throws IOException {
    if (OsBinding.WINDOWS && new File(path).isFile()) {
      throw new SystemError("ENOTDIR", path);
    }
    List<String> names = new ArrayList<>();
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(Path.of(path))) {
      entries.forEach(entry -> names.add(entry.getFileName().toString()));
    }
    return names.stream().sorted().map(name -> name + "/").collect(joining());
  }

  /** The file-type bits of a directory's entries; zero for one that has gone meanwhile. */
  @Exposed
  List<Integer> kinds(String path, List<String> names) {
    return names.stream().map(name -> FileModes.kind(new File(path, name))).toList();
  }

  @Exposed
  String readText(String path) throws IOException {
    return new String(readBytes(path), UTF_8);
  }

  @Exposed
  byte[] readBytes(String path) throws IOException {
    Path file = Path.of(path);
    refuseDirectory(file);
    if (Files.size(file) > Integer.MAX_VALUE - 8) {
      throw new SystemError("ERR_FS_FILE_TOO_LARGE", "File size is greater than 2 GiB");
    }
    return Files.readAllBytes(file);
  }

  @Exposed
  OpenFile open(String path, int flags, int mode) throws IOException {
    return OpenFile.open(Path.of(path), flags, mode, resources);
  }

  @Exposed
  void mkdir(String path, int mode) throws IOException {
    Files.createDirectory(Path.of(path), FileModes.initial(mode));
  }

  @Exposed
  void rmdir(String path) throws IOException {
    if (!attributes(path).isDirectory()) {
      throw new SystemError(OsBinding.WINDOWS ? "ENOENT" : "ENOTDIR", path);
    }
    Files.delete(Path.of(path));
  }

  @Exposed
  void unlink(String path) throws IOException {
    Path file = Path.of(path);
    BasicFileAttributes attributes = attributes(path);
    if (attributes.isDirectory() && !FileModes.isJunction(file, attributes)) {
      throw new SystemError(OsBinding.WINDOWS || OsBinding.MAC ? "EPERM" : "EISDIR", path);
    }
    if (FileModes.isReadOnly(attributes)) {
      // Windows would refuse, and git marks all its objects so.
      Files.setAttribute(file, "dos:readonly", false, NOFOLLOW_LINKS);
    }
    Files.delete(file);
  }

  @Exposed
  void rename(String from, String to) throws IOException {
    try {
      Files.move(Path.of(from), Path.of(to), StandardCopyOption.ATOMIC_MOVE);
    } catch (AtomicMoveNotSupportedException e) {
      throw new SystemError("EXDEV", from);
    }
  }

  /** Writes through the target, as Node does, where {@link Files#copy} would replace a link. */
  @Exposed
  void copy(String from, String to, boolean exclusive) throws IOException {
    Path source = Path.of(from);
    Path target = Path.of(to);
    refuseDirectory(source);
    if (!exclusive && Files.exists(target) && Files.isSameFile(source, target)) {
      return;
    }
    int mode = FileModes.mode(source);
    try (InputStream in = Files.newInputStream(source);
        OpenFile out = OpenFile.create(target, exclusive, mode, resources)) {
      in.transferTo(out.asStream());
    }
    FileModes.setMode(target, mode);
  }

  @Exposed
  void link(String existing, String path) throws IOException {
    Files.createLink(Path.of(path), Path.of(existing));
  }

  @Exposed
  void symlink(String target, String path) throws IOException {
    Files.createSymbolicLink(Path.of(path), Path.of(target));
  }

  @Exposed
  String readlink(String path) throws IOException {
    Path link = Path.of(path);
    boolean junction = FileModes.isJunction(link, attributes(path));
    return (junction ? link.toRealPath() : Files.readSymbolicLink(link)).toString();
  }

  @Exposed
  String realpath(String path) throws IOException {
    return Path.of(path).toRealPath().toString();
  }

  @Exposed
  void chmod(String path, int mode) throws IOException {
    FileModes.setMode(Path.of(path), mode);
  }

  @Exposed
  void chown(String path, int uid, int gid, boolean follow) throws IOException {
    if (FileModes.UNIX) {
      Files.setAttribute(Path.of(path), "unix:uid", uid, links(follow));
      Files.setAttribute(Path.of(path), "unix:gid", gid, links(follow));
    }
  }

  @Exposed
  void utimes(String path, double accessedMillis, double modifiedMillis, boolean follow)
      throws IOException {
    Files.getFileAttributeView(Path.of(path), BasicFileAttributeView.class, links(follow))
        .setTimes(time(modifiedMillis), time(accessedMillis), null);
  }

  /** The block size, then the total, free and usable bytes. */
  @Exposed
  List<Long> space(String path) throws IOException {
    FileStore store = Files.getFileStore(Path.of(path));
    return List.of(
        store.getBlockSize(),
        store.getTotalSpace(),
        store.getUnallocatedSpace(),
        store.getUsableSpace());
  }

  @Exposed
  FileWatch watch(String path, boolean recursive) throws IOException {
    return resources.add(new FileWatch(Path.of(path), recursive, resources));
  }

  static void refuseDirectory(Path path) throws IOException {
    if (Files.isDirectory(path)) {
      throw new SystemError("EISDIR", path.toString());
    }
  }

  private static BasicFileAttributes attributes(String path) throws IOException {
    return Files.readAttributes(Path.of(path), BasicFileAttributes.class, NOFOLLOW_LINKS);
  }

  private static LinkOption[] links(boolean follow) {
    return follow ? new LinkOption[0] : new LinkOption[] {NOFOLLOW_LINKS};
  }

  private static FileTime time(double millis) {
    return FileTime.from(Math.round(millis * 1000), TimeUnit.MICROSECONDS);
  }
}
