package dev.pluginhost.cli.edit;

import dev.pluginhost.base.platform.DecodedText;
import dev.pluginhost.base.platform.PrivateFiles;
import dev.pluginhost.base.platform.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.AclEntry;
import java.nio.file.attribute.AclFileAttributeView;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/**
 * One of an agent's files as it was read, which is written back in the same encoding.
 *
 * @param saved has no text if there is no such file
 */
public record TextFile(Path path, DecodedText saved) {
  private static final int MAX_BYTES = 128 << 20;

  public static TextFile read(Path path) throws IOException {
    if (!Files.exists(path)) {
      return new TextFile(path, DecodedText.of(new byte[0]));
    }
    if (!Files.isRegularFile(path) || Files.size(path) > MAX_BYTES) {
      throw new IOException("it is not a file of at most " + (MAX_BYTES >> 20) + " MB");
    }
    return new TextFile(path, DecodedText.of(Files.readAllBytes(path)));
  }

  /** Makes something of a text. */
  public interface Parser<T> {
    T parse(String text) throws IOException;
  }

  /** A failure names the file. */
  public static <T> T parse(Path path, Parser<T> parser) throws IOException {
    try {
      return parser.parse(read(path).text());
    } catch (IOException e) {
      throw new IOException(path + " cannot be read: " + Text.of(e), e);
    }
  }

  public String text() {
    return saved.text();
  }

  public Path backupPath() {
    return backupOf(path);
  }

  public static Path backupOf(Path path) {
    return path.resolveSibling(path.getFileName() + ".plugin-host.bak");
  }

  /** Throws unless the file can be replaced or created, and a backup put beside it if wanted. */
  public void requireWritable(boolean withBackup) throws IOException {
    List<Path> needed = new ArrayList<>();
    if (Files.exists(path)) {
      needed.add(path.toRealPath());
      needed.add(existingFolderOf(path.toRealPath()));
    }
    if (withBackup || needed.isEmpty()) {
      needed.add(existingFolderOf(path));
    }
    for (Path place : needed) {
      if (isReadOnly(place)) {
        throw new IOException(
            (Files.isDirectory(place) ? "the folder " + place : "it")
                + " is read-only; edit it by hand");
      }
    }
  }

  /** For the owner only, since agents' config holds credentials. */
  public void backUp() throws IOException {
    PrivateFiles.write(backupPath(), saved.encode(text()));
  }

  /** Keeps the file's permissions, and writes through a link, as a folder of dotfiles has them. */
  public void replace(String next) throws IOException {
    byte[] bytes = saved.encode(next);
    if (!Files.exists(path)) {
      PrivateFiles.write(path, bytes);
      return;
    }
    Path real = path.toRealPath();
    AclFileAttributeView access = Files.getFileAttributeView(real, AclFileAttributeView.class);
    if (access == null) {
      Set<PosixFilePermission> permissions = Files.getPosixFilePermissions(real);
      PrivateFiles.write(real, bytes);
      Files.setPosixFilePermissions(real, permissions);
    } else {
      List<AclEntry> entries = access.getAcl();
      PrivateFiles.write(real, bytes);
      access.setAcl(entries);
    }
  }

  private static Path existingFolderOf(Path file) {
    return Stream.iterate(file.toAbsolutePath().getParent(), Objects::nonNull, Path::getParent)
        .filter(Files::exists)
        .findFirst()
        .orElse(file);
  }

  /** Root may write anywhere, but what nobody is permitted to write is meant to stay as it is. */
  private static boolean isReadOnly(Path place) throws IOException {
    return !Files.isWritable(place)
        || (isPosix(place)
            && !PosixFilePermissions.toString(Files.getPosixFilePermissions(place)).contains("w"));
  }

  private static boolean isPosix(Path place) {
    return place.getFileSystem().supportedFileAttributeViews().contains("posix");
  }
}
