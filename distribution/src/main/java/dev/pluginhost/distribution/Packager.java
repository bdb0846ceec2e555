package dev.pluginhost.distribution;

import com.google.common.base.Splitter;
import com.google.common.hash.Hashing;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.common.io.Resources;
import dev.pluginhost.cli.client.Image;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** Adds the archives and npm packages to a release folder, which has the jar and the licences. */
public final class Packager {
  private static final String LICENCE = "LICENSE";
  private static final String THIRD_PARTIES = "THIRD-PARTY.txt";

  private Packager() {}

  /** Takes the version, the release folder, and the homes of JDKs separated by commas. */
  public static void main(String[] args) throws IOException, InterruptedException {
    String version = args[0];
    Path release = Path.of(args[1]).toRealPath();
    NpmPackages npm = new NpmPackages(version, release);
    publish(npm.writeFront(release.resolve(LICENCE)));
    for (String home : Splitter.on(',').trimResults().split(args[2])) {
      Jdk jdk = Jdk.at(Path.of(home));
      String name = "plugin-host-" + version + "-" + jdk.platform();
      Image image = new Image(release.resolve(name));
      try {
        new ImageBuilder(jdk, image).build(release.resolve(Image.JAR));
        addLicences(release, image);
        publish(npm.write(jdk.platform(), image));
        Path archive = release.resolve(name + ".tar.gz");
        try (Tarball tarball = new Tarball(archive, name)) {
          tarball.addAll(image.folder());
        }
        publish(archive);
      } finally {
        MoreFiles.deleteRecursively(image.folder(), RecursiveDeleteOption.ALLOW_INSECURE);
      }
    }
  }

  static byte[] resource(String name) throws IOException {
    return Resources.toByteArray(Resources.getResource(Packager.class, name));
  }

  private static void addLicences(Path release, Image image) throws IOException {
    Files.copy(release.resolve(LICENCE), image.folder().resolve(LICENCE));
    Files.writeString(
        Files.copy(release.resolve(THIRD_PARTIES), image.folder().resolve(THIRD_PARTIES)),
        "\nThe host itself is under LICENSE. The licences of the Java runtime are in runtime/legal.\n",
        StandardOpenOption.APPEND);
  }

  private static void publish(Path file) throws IOException {
    Files.writeString(
        file.resolveSibling(file.getFileName() + ".sha256"),
        MoreFiles.asByteSource(file).hash(Hashing.sha256()) + " *" + file.getFileName() + "\n");
    System.out.printf("%s: %,d bytes%n", file.getFileName(), Files.size(file));
  }
}
