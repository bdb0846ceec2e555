package dev.pluginhost.testing;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import dev.pluginhost.base.platform.Environment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The packaged program. */
public final class Jar {
  public static final String JAVA =
      Path.of(System.getProperty("java.home"), "bin", "java").toString();
  public static final Path PATH =
      TestFiles.PROJECT_ROOT.resolve("host/target/plugin-host.jar").toAbsolutePath();

  private Jar() {}

  /** {@code java -jar}, in a world's project and environment. */
  public static ProcessBuilder command(World world, String... arguments) {
    return command(world, PATH, arguments);
  }

  /** The same, from a copy of the jar. */
  public static ProcessBuilder command(World world, Path jar, String... arguments) {
    List<String> command = Lists.newArrayList(JAVA, "-XX:TieredStopAtLevel=1");
    if (jar.equals(PATH)) {
      command.addAll(SharedArchives.hostOptions());
    }
    command.addAll(List.of("-jar", jar.toString()));
    command.addAll(List.of(arguments));
    ProcessBuilder builder = new ProcessBuilder(command);
    builder.directory(world.project.toFile()).environment().clear();
    builder.environment().putAll(world.variables);
    builder.environment().put(Environment.TOKEN_VARIABLE, World.TOKEN);
    return builder;
  }

  /** Runs a process to its end, with nothing on its input. */
  public static World.Ran run(World world, ProcessBuilder command) {
    return TestFiles.unchecked(
        () -> {
          Path out = Files.createTempFile(world.root, "out", ".txt");
          Path err = Files.createTempFile(world.root, "err", ".txt");
          Process process =
              command.redirectOutput(out.toFile()).redirectError(err.toFile()).start();
          process.getOutputStream().close();
          boolean ended = process.waitFor(2 * Wait.LIMIT.toSeconds(), SECONDS);
          process.destroyForcibly();
          assertThat(ended).as("%s has ended", command.command()).isTrue();
          return new World.Ran(process.exitValue(), Files.readString(out), Files.readString(err));
        });
  }
}
