package dev.pluginhost.distribution;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.cli.client.Image;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * A package for each platform, and a front package that depends on all of them optionally. A
 * package manager installs only the one that fits, and runs no script.
 */
record NpmPackages(String version, Path folder) {
  private static final String FRONT = "@pluginhost/cli";
  private static final String LAUNCHER = "plugin-host.mjs";

  Path writeFront(Path licence) throws IOException {
    ObjectNode manifest =
        manifest(
            FRONT, "Keeps your agent's MCP tools working when a server crashes.", "Apache-2.0");
    manifest.putObject("bin").put("plugin-host", LAUNCHER);
    manifest.putObject("engines").put("node", ">=18");
    ObjectNode platforms = manifest.putObject("optionalDependencies");
    for (Platform platform : Platform.values()) {
      platforms.put(FRONT + "-" + platform, version);
    }
    Path file = file(FRONT);
    try (Tarball tarball = open(file, manifest)) {
      tarball.add(LAUNCHER, Packager.resource(LAUNCHER));
      tarball.add("LICENSE", Files.readAllBytes(licence));
    }
    return file;
  }

  Path write(Platform platform, Image image) throws IOException {
    String name = FRONT + "-" + platform;
    ObjectNode manifest =
        manifest(
            name,
            "The program of " + FRONT + ", with a Java runtime for " + platform + ".",
            "SEE LICENSE IN THIRD-PARTY.txt");
    manifest.putArray("os").add(platform.os());
    manifest.putArray("cpu").add(platform.cpu());
    if (platform.os().equals("linux")) {
      manifest.putArray("libc").add("glibc");
    }
    // Yarn would otherwise keep it in a zip file.
    manifest.put("preferUnplugged", true);
    manifest.put("jarTime", Image.JAR_TIME.toString());
    Path file = file(name);
    try (Tarball tarball = open(file, manifest)) {
      tarball.addAll(image.folder());
    }
    return file;
  }

  private ObjectNode manifest(String name, String description, String licence) {
    return Json.object()
        .put("name", name)
        .put("version", version)
        .put("description", description)
        .put("license", licence);
  }

  /** As {@code npm pack} names it. */
  private Path file(String name) {
    return folder.resolve(name.substring(1).replace('/', '-') + "-" + version + ".tgz");
  }

  private static Tarball open(Path file, ObjectNode manifest) throws IOException {
    Tarball tarball = new Tarball(file, "package");
    tarball.add("package.json", Json.bytes(manifest));
    return tarball;
  }
}
