package dev.pluginhost.testing;

import com.google.common.base.Suppliers;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.condition.OS;

/** Class archives that the tests of the jar share, so that each JVM starts in half the time. */
final class SharedArchives {
  private static final Path FOLDER = Jar.PATH.resolveSibling("test-archives");
  private static final Supplier<List<String>> HOST_OPTIONS =
      Suppliers.memoize(() -> TestFiles.unchecked(SharedArchives::rehearse));

  private SharedArchives() {}

  static List<String> hostOptions() {
    return OS.LINUX.isCurrentOs() ? HOST_OPTIONS.get() : List.of();
  }

  /** The first host that starts a worker makes its archive there, and no other has to. */
  static void lendWorkersTo(World world) {
    Path link = world.environment().cache().resolve("worker-classes");
    if (OS.LINUX.isCurrentOs() && !Files.exists(link, LinkOption.NOFOLLOW_LINKS)) {
      Path shared = TestFiles.folder(FOLDER.resolve("workers"));
      link.toFile().getParentFile().mkdirs();
      if (Files.isDirectory(link.getParent())) {
        TestFiles.unchecked(() -> Files.createSymbolicLink(link, shared));
      }
    }
  }

  private static List<String> rehearse() throws Exception {
    Path archive = TestFiles.folder(FOLDER).resolve(Integer.getInteger("test.fork", 0) + ".jsa");
    ProcessBuilder rehearsal =
        new ProcessBuilder(
            Jar.JAVA,
            "-XX:TieredStopAtLevel=1",
            "-XX:ArchiveClassesAtExit=" + archive,
            "-jar",
            Jar.PATH.toString(),
            "rehearse");
    rehearsal.environment().put("LC_ALL", "C.UTF-8");
    rehearsal.redirectErrorStream(true).redirectOutput(ProcessBuilder.Redirect.DISCARD);
    return rehearsal.start().waitFor() == 0
        ? List.of("-XX:SharedArchiveFile=" + archive, "-Xlog:cds*=off")
        : List.of();
  }
}
