package dev.pluginhost.distribution;

import dev.pluginhost.cli.client.Image;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;

/** Writes a gzipped tar file whose entries lie in one folder, which is what an npm package is. */
final class Tarball implements AutoCloseable {
  private static final String EXECUTABLE =
      "plugin-host(\\.mjs)?|runtime/(bin/[^.]+|lib/(jspawnhelper|jexec))";

  private final TarArchiveOutputStream tar;
  private final String root;

  Tarball(Path file, String root) throws IOException {
    this.root = root;
    tar =
        new TarArchiveOutputStream(
            new BufferedOutputStream(new GZIPOutputStream(Files.newOutputStream(file), 1 << 16)));
    tar.setLongFileMode(TarArchiveOutputStream.LONGFILE_POSIX);
  }

  /** A link is added as the file that it names, since npm drops links. */
  void addAll(Path folder) throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.filter(Files::isRegularFile).sorted().toList()) {
        add(folder.relativize(file).toString().replace('\\', '/'), Files.readAllBytes(file));
      }
    }
  }

  void add(String name, byte[] content) throws IOException {
    TarArchiveEntry entry = new TarArchiveEntry(root + "/" + name);
    entry.setSize(content.length);
    entry.setMode(name.matches(EXECUTABLE) ? 0100755 : 0100644);
    entry.setLastModifiedTime(Image.JAR_TIME);
    tar.putArchiveEntry(entry);
    tar.write(content);
    tar.closeArchiveEntry();
  }

  @Override
  public void close() throws IOException {
    tar.close();
  }
}
