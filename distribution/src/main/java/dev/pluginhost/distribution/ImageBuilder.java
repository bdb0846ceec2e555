package dev.pluginhost.distribution;

import dev.pluginhost.cli.client.Image;
import dev.pluginhost.cli.client.Program;
import dev.pluginhost.upstream.process.ClassArchives.Format;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Makes the {@link Image} of one platform. */
record ImageBuilder(Jdk jdk, Image image) {
  /** What the host needs, and what Java plugins commonly do. Some JDKs lack some of these. */
  private static final List<String> MODULES =
      List.of(
          "java.logging",
          "java.naming",
          "java.net.http",
          "java.scripting",
          "java.security.jgss",
          "java.sql",
          "jdk.charsets",
          "jdk.crypto.ec",
          "jdk.crypto.mscapi",
          "jdk.httpserver",
          "jdk.management",
          "jdk.net",
          "jdk.security.auth",
          "jdk.unsupported",
          "jdk.zipfs");

  /** An older JVM uses an archive only with the jar at the path where it was made. */
  private static final int FIRST_TO_RELOCATE_ARCHIVES = 21;

  void build(Path jar) throws IOException, InterruptedException {
    Files.createDirectories(image.folder());
    linkRuntime();
    ImageJars.write(jar, jdk.platform(), image);
    Files.write(image.folder().resolve("jvm.args"), Program.JVM_FLAGS);
    String launcher = jdk.platform().isWindows() ? "plugin-host.cmd" : "plugin-host";
    Files.write(image.folder().resolve(launcher), Packager.resource(launcher));
    if (jdk.feature() >= FIRST_TO_RELOCATE_ARCHIVES) {
      archiveHostClasses();
    }
  }

  private void linkRuntime() throws IOException, InterruptedException {
    List<String> modules = MODULES.stream().filter(jdk.modules()::contains).toList();
    // Not compressed, which would slow each start and hardly shrink the download.
    jdk.run(
        jdk.home(),
        "jlink",
        List.of(
            "--add-modules=" + String.join(",", modules),
            "--strip-java-debug-attributes",
            "--no-header-files",
            "--no-man-pages",
            "--output=" + image.runtime()));
    // jlink's own option for this also makes archives for kinds of heap that the host never has.
    jdk.run(image.runtime(), "java", List.of("-Xshare:dump", "-Xmx128m"));
  }

  private void archiveHostClasses() throws IOException, InterruptedException {
    Format format = Format.of(jdk.feature());
    List<String> arguments = new ArrayList<>(format.toWrite(image.classArchive()));
    if (format == Format.AHEAD_OF_TIME) {
      // The launchers take only the classes, so notes for the compiler would be 3 MB of dead
      // weight.
      arguments.add("-XX:-AOTRecordTraining");
    }
    arguments.addAll(Program.argumentsFor(image.jar()));
    arguments.add("rehearse");
    jdk.run(image.runtime(), "java", arguments);
    if (!Files.exists(image.classArchive())) {
      throw new IOException("The JVM of " + jdk.home() + " made no class archive");
    }
  }
}
