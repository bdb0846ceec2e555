package dev.pluginhost.upstream.oauth;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pluginhost.base.platform.Urls;
import dev.pluginhost.cli.PluginHostCommand;
import dev.pluginhost.cli.client.Shell;
import dev.pluginhost.testing.Jar;
import dev.pluginhost.testing.Wait;
import dev.pluginhost.testing.World;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.util.Optional;
import java.util.concurrent.FutureTask;

/** A user who runs {@code mcp auth}, and agrees to whatever the authorization server asks. */
final class Visitor {
  /** What the user does with the address that the authorization server sends the browser to. */
  interface Return {
    void take(String address, PrintStream terminal) throws Exception;
  }

  private Visitor() {}

  /** Logs in with the packaged jar. */
  static World.Ran logInWithJar(World world, String server) throws Exception {
    Process process =
        Jar.command(world, "mcp", "auth", "--no-browser", server).redirectErrorStream(true).start();
    world.closeLater(process::destroy);
    StringBuilder output = new StringBuilder();
    try (BufferedReader lines = process.inputReader(UTF_8)) {
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        output.append(line).append('\n');
        if (line.startsWith("http")) {
          open(open(line).getHeaderField("Location"));
        }
      }
    }
    return new World.Ran(process.waitFor(), output.toString(), "");
  }

  static World.Ran logIn(World world, String server) {
    return logIn(world, server, (address, terminal) -> open(address));
  }

  /** Logs in within this JVM. */
  static World.Ran logIn(World world, String server, Return back) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    Shell shell =
        new Shell(
            world.environment(),
            Optional.of(World.TOKEN),
            new PrintWriter(out),
            new PrintWriter(err));
    InputStream original = System.in;
    try (PipedOutputStream typed = new PipedOutputStream()) {
      System.setIn(new PipedInputStream(typed));
      FutureTask<Integer> command =
          new FutureTask<>(
              () -> PluginHostCommand.run(shell, "mcp", "auth", "--no-browser", server));
      new Thread(command).start();
      Wait.until(() -> command.isDone() || out.toString().contains("paste"));
      for (String url : out.toString().lines().filter(line -> line.startsWith("http")).toList()) {
        back.take(open(url).getHeaderField("Location"), new PrintStream(typed, true, UTF_8));
      }
      int exitCode = command.get(Wait.LIMIT.toSeconds(), SECONDS);
      return new World.Ran(exitCode, out.toString(), err.toString());
    } catch (Exception e) {
      throw new AssertionError(out + "" + err, e);
    } finally {
      System.setIn(original);
    }
  }

  /** Loads one page on this machine, and follows no redirect. */
  static HttpURLConnection open(String address) throws IOException {
    URI url = URI.create(address);
    assertThat(Urls.isLoopback(url)).as("%s is on this machine", url).isTrue();
    HttpURLConnection page = (HttpURLConnection) url.toURL().openConnection(Proxy.NO_PROXY);
    page.setInstanceFollowRedirects(false);
    page.getResponseCode();
    return page;
  }
}
