package dev.pluginhost.cli;

import dev.pluginhost.base.platform.RunningCopy;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Set;
import java.util.stream.Stream;

/** Does for {@code plugin-host.cmd} what a batch file cannot: compares the times of files. */
public final class Checkout {
  private static final Set<String> NOT_SOURCES = Set.of("target", "test", "node_modules");

  private Checkout() {}

  /**
   * In a checkout's root: prints the relative path of a copy of the jar to run, or nothing if a
   * source is newer than the jar. With the argument {@code built} the jar counts as new.
   */
  public static void main(String[] args) throws IOException {
    File jar = new File("host/target/plugin-host.jar");
    if (args.length > 0) {
      // A build that finds nothing to do leaves the jar as old as it was.
      boolean unused = jar.setLastModified(System.currentTimeMillis());
    } else if (Stream.of("pom.xml", "plugins-api", "js-runtime", "sample-plugins", "host")
        .anyMatch(source -> changedAfter(new File(source), jar.lastModified()))) {
      return;
    }
    System.out.println(RunningCopy.of(jar.toPath(), Path.of(".running")));
  }

  private static boolean changedAfter(File source, long built) {
    File[] children = source.listFiles((folder, name) -> !NOT_SOURCES.contains(name));
    return children == null
        ? source.lastModified() > built
        : Arrays.stream(children).anyMatch(child -> changedAfter(child, built));
  }
}
