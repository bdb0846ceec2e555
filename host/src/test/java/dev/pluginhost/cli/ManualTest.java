package dev.pluginhost.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import com.google.common.base.CharMatcher;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.cli.client.Shell;
import dev.pluginhost.testing.ManualPage;
import dev.pluginhost.testing.RunningHost;
import dev.pluginhost.testing.TestFiles;
import dev.pluginhost.testing.World;
import java.io.PrintWriter;
import java.io.Writer;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Follows the manual's links, and tries its snippets. {@code ManualIT} has those in Java. */
class ManualTest {
  /** The arguments of a command, without variables before it, a redirection or a comment. */
  private static final Pattern COMMAND =
      Pattern.compile("(?:\\w+=\\S+ )*(?:\\./)?plugin-host(?:\\.cmd)? (.+?)(?: +[#>] .*)?");

  private static final Pattern WORD = Pattern.compile("'[^']*'|\\S+");
  private static final Pattern VARIABLE = Pattern.compile("\\{env:(\\w+)}");
  private static final Pattern PLUGIN_FILE = Pattern.compile("// ~/(\\S+/plugins/\\S+)");

  /** Command lines that are parsed but not run. */
  private static final Pattern NOT_RUN =
      Pattern.compile(
          String.join(
              "|",
              "serve.*|stop", // All lines share one host.
              "demo|install .*|uninstall .*", // These need the packaged jar.
              "mcp auth .*|dashboard", // These need a browser.
              "logs.*", // A host in this JVM writes no files.
              "(mcp|plugin) (add|remove|try) .*|(resources read|prompts get) .*", // Names made up.
              "plugin update.*", // This needs a registry.
              "call hello_greet .*", // Maven has to build that plugin first.
              ".* --directory /project .*")); // That folder is in a container.

  @RegisterExtension final World world = new World();

  @Test
  void everyLinkLeadsToAFileAndAHeading() {
    assertThat(ManualPage.all())
        .allSatisfy(page -> assertThat(page.links()).allSatisfy(link -> follow(page, link)));
  }

  @Test
  void everyConfigLoadsWithoutAWarning() {
    assertThat(fromEveryPage(page -> page.blocks("jsonc")))
        .isNotEmpty()
        .allSatisfy(
            config -> {
              VARIABLE
                  .matcher(config)
                  .results()
                  .forEach(variable -> world.variables.put(variable.group(1), "some-value"));
              world.write("opencode.jsonc", config);

              World.Ran ran = world.run("config");

              assertThat(ran.err()).isEmpty();
              assertThat(ran.out()).contains("opencode.jsonc");
            });
  }

  @Test
  void otherJsonParses() {
    assertThat(fromEveryPage(page -> page.blocks("json")))
        .isNotEmpty()
        .allSatisfy(json -> assertThatCode(() -> Json.parse(json)).doesNotThrowAnyException());
  }

  @Test
  void everyCommandLineParses() {
    PrintWriter nowhere = new PrintWriter(Writer.nullWriter());
    Shell shell = new Shell(world.environment(), Optional.empty(), nowhere, nowhere);
    Stream<String> inProse = commandsIn(fromEveryPage(ManualPage::inlineCode));

    assertThat(Stream.concat(commandsInBlocks(), inProse).distinct())
        .isNotEmpty()
        .allSatisfy(
            line ->
                assertThatCode(
                        () -> PluginHostCommand.parser(shell, words(line)).parseArgs(words(line)))
                    .doesNotThrowAnyException());
  }

  /** One test, since the worker that runs the plugins takes seconds to start. */
  @Test
  void thePluginsLoadAndTheCommandsSucceed() {
    List<String> plugins = fromEveryPage(page -> page.blocks("js", "ts"));
    plugins.forEach(this::save);
    world.configure(world.remote("memory"), world.remote("tracker"));
    RunningHost host = world.start();
    host.awaitState("memory", "connected");
    host.awaitState("tracker", "connected");

    assertThat(host.api("/api/plugin?wait=true").path("data"))
        .hasSameSizeAs(plugins)
        .allSatisfy(plugin -> assertThat(plugin.at("/state/status").asText()).isEqualTo("active"));
    assertThat(commandsInBlocks().filter(NOT_RUN.asMatchPredicate().negate()))
        .isNotEmpty()
        .allSatisfy(
            line -> {
              World.Ran ran = world.run(words(line));
              assertThat(ran.exitCode()).as("%s%s", ran.out(), ran.err()).isZero();
            });

    assertThat(world.run("call", "count").out()).contains("Call number 2");
    String forcePush = "{\"tool\": \"bash\", \"args\": {\"command\": \"git push --force\"}}";
    assertThat(host.send("POST", "/api/hooks/before", forcePush).body())
        .contains("block", "Do not force-push.");
  }

  private static void follow(ManualPage page, String link) {
    URI target = URI.create(link);
    if (target.isAbsolute()) {
      return;
    }
    Path file =
        target.getPath().isEmpty() ? page.file() : page.file().resolveSibling(target.getPath());
    assertThat(file).exists();
    if (target.getFragment() != null) {
      assertThat(new ManualPage(file).anchors()).contains(target.getFragment());
    }
  }

  private void save(String plugin) {
    Matcher file = PLUGIN_FILE.matcher(plugin);
    assertThat(file.lookingAt()).as("the first line names the file of%n%s", plugin).isTrue();
    TestFiles.write(world.home.resolve(file.group(1)), plugin);
  }

  private static List<String> fromEveryPage(Function<ManualPage, List<String>> parts) {
    return ManualPage.all().stream().map(parts).flatMap(List::stream).toList();
  }

  private static Stream<String> commandsInBlocks() {
    return commandsIn(fromEveryPage(page -> page.blocks("sh", "bat")));
  }

  private static Stream<String> commandsIn(List<String> texts) {
    return texts.stream()
        .flatMap(String::lines)
        .map(COMMAND::matcher)
        .filter(Matcher::matches)
        .map(command -> command.group(1));
  }

  private static String[] words(String line) {
    return WORD.matcher(line)
        .results()
        .map(MatchResult::group)
        .map(CharMatcher.is('\'')::trimFrom)
        .toArray(String[]::new);
  }
}
