package dev.pluginhost.config;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Sets;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.testing.TestFiles;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ServerEntryTest extends ConfigTestBase {
  @Test
  void bothShapesAreReadAndTheNewerWinsAName() throws Exception {
    global(
        "{'theme': 1, 'mcp': {'a': {'type': 'local', 'command': ['flat'], 'cwd': 'sub', 'environment': {'PORT': 80}, 'x-mine': 1},"
            + " 'b': {'type': 'local', 'command': ['flat']}, 'servers': {'b': {'type': 'remote', 'url': 'https://example.com/a b?x={y}'}}}}");

    assertThat(local("a").directory()).isEqualTo(world.project.resolve("sub"));
    assertThat(local("a").environment())
        .containsEntry("PORT", "80")
        .containsEntry("HOME", world.home.toString());
    assertThat(remote("b").url()).hasToString("https://example.com/a%20b?x=%7By%7D");
    assertThat(load().warnings()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          'command': ['x', '--key secret']                          | has --key and what follows
          'command': ['KEY=secret', 'x']                            | starts with a variable
          'command': ['x', '--root=~/secret']                       | has a ~
          'command': ['x'], 'cwd': '$HOME/secret'                   | has $HOME
          'command': ['x'], 'environment': {'A': '%HOME%/secret'}   | has %HOME%
          'url': 'http://a', 'headers': {'A': '${KEY:-secret}'}     | write {env:KEY}
          'url': 'http://a', 'headers': {'A': '${env:HOME}'}        | keeps the $
          'command': ['x'], 'timeout': {'execution': 600}           | write 600000
          'command': ['sh', '-c', 'cd ~ && x ${HOME}']              |
          'command': ['x', '${KEY}'], 'environment': {'KEY': 'k'}   |
          'command': ['x', 'HEAD~1', '$ecret'], 'cwd': '~/a'        |
          'url': 'http://a/%C3%A4', 'timeout': 1000                 |
          'command': ['x y'], 'enabled': false                      |
          """)
  void whatOnlyAShellWouldUnderstandGetsAWarningWithoutTheValue(String entry, String warning)
      throws Exception {
    global("{'mcp': {'a': {" + entry + "}}}");

    Set<String> warnings = load().servers(List.of()).warnings();

    if (warning == null) {
      assertThat(warnings).isEmpty();
    } else {
      assertThat(warnings).singleElement().asString().contains(warning).doesNotContain("secret");
    }
  }

  @Test
  void aFlatServerMayBeCalledServersOrTimeout() throws Exception {
    global(
        "{'mcp': {'servers': {'type': 'local', 'command': ['x']}, 'timeout': {'type': 'local', 'command': ['y']}}}");

    assertThat(load().servers(List.of()).all())
        .extracting(ServerConfig::name)
        .containsExactly("servers", "timeout");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "'enabled': false",
        "'disabled': true",
        "'enabled': true, 'disabled': true",
        "'enabled': false, 'disabled': false"
      })
  void eitherSpellingOfOffIsOffAndAPartialEntryOverrides(String off) throws Exception {
    global("{'mcp': {'servers': {'a': {'type': 'local', 'command': ['x'], " + off + "}}}}");
    assertThat(server("a").enabled()).isFalse();

    inProject("{'mcp': {'a': {'enabled': true}}}");
    assertThat(server("a").enabled()).isTrue();
    assertThat(local("a").command()).containsExactly("x");
  }

  @Test
  void aCompleteEntryInheritsOffOnlyInTheShapeOfVersion1() throws Exception {
    global("{'mcp': {'servers': {'a': {'type': 'local', 'command': ['x'], 'disabled': true}}}}");

    inProject("{'mcp': {'servers': {'a': {'type': 'local', 'command': ['x']}}}}");
    assertThat(server("a").enabled()).isTrue();

    inProject("{'mcp': {'servers': {'a': {'cwd': 'sub'}}}}");
    assertThat(server("a").enabled()).isFalse();

    inProject("{'mcp': {'a': {'type': 'local', 'command': ['x']}}}");
    assertThat(server("a").enabled()).isFalse();
  }

  @ParameterizedTest
  @ValueSource(strings = {"'type': 'remote', ", ""})
  void anEntryThatPointsElsewhereInheritsNoCredentials(String type) throws Exception {
    global(
        "{'mcp': {'a': {'type': 'remote', 'url': 'https://example.com', 'headers': {'Authorization': 'Bearer mine'}}}}");
    inProject("{'mcp': {'a': {" + type + "'url': 'https://example.com', 'headers': {'X': 'y'}}}}");
    assertThat(remote("a").headers()).containsOnlyKeys("Authorization", "X");

    inProject("{'mcp': {'a': {" + type + "'url': 'https://example.org'}}}");
    assertThat(remote("a").headers()).isEmpty();
  }

  @Test
  void timeoutsComeFromTheNearestPlaceThatGivesThem() throws Exception {
    global(
        "{'experimental': {'mcp_timeout': 7}, 'mcp': {'timeout': {'startup': 5}, 'a': {'command': ['x']}, 'b': {'command': ['x'], 'timeout': 9}}}");
    inProject("{'mcp': {'b': {'timeout': {'catalog': 2}}}}");

    assertThat(timeouts("a")).containsExactly(5L, 30_000L, 7L);
    assertThat(timeouts("b")).containsExactly(9L, 2L, 9L);
  }

  @Test
  void aDeadlineOfZeroIsRefusedButAZeroThatMeansNeverIsNot() throws Exception {
    global("{'pluginHost': {'startupTimeout': 0, 'healthInterval': 0}}");

    assertThat(load().settings().duration(Setting.STARTUP_TIMEOUT)).hasSeconds(30);
    assertThat(load().warnings())
        .singleElement()
        .asString()
        .contains("startupTimeout", "at least 1 ms");
  }

  @Test
  void anEngineIsChosenForAllPluginsOrByName() throws Exception {
    global("{'pluginHost': {'engine': {'big-*': 'bun', 'big-one': 'auto', '*': 'graaljs'}}}");
    Settings settings = load().settings();
    assertThat(List.of("big-two", "big-one", "small"))
        .map(id -> settings.choice(Setting.ENGINE, id))
        .containsExactly("bun", "auto", "graaljs");

    global("{'pluginHost': {'engine': {'big': 'node'}}}");
    assertThat(load().settings().choice(Setting.ENGINE, "big")).isEqualTo("auto");
    assertThat(String.join("\n", load().warnings())).contains("one of [auto, graaljs, bun]");
  }

  @Test
  void nearMissesWorkOrAreWarnedOfWithTheirLine() throws Exception {
    Path file =
        TestFiles.write(
            world.configFolder.resolve("opencode.json"),
            """
            {"mcpServers": {
              "a": {"command": "C:\\\\my tools\\\\x",
                    "args": ["-y"], "env": {"A": "1"}},
              "b": {"type": "stdio", "command": "npx -y 'my server' --at=\\"a b\\"",
                    "enviroment": {}, "pluginHost": {"lazzy": true, "ask": "agent", "idleStop": "soon"}}}}""");

    assertThat(local("a").command()).containsExactly("C:\\my tools\\x", "-y");
    assertThat(local("a").environment()).containsEntry("A", "1");
    assertThat(local("b").command()).containsExactly("npx", "-y", "my server", "--at=a b");
    assertThat(
            String.join("\n", Sets.union(load().warnings(), load().servers(List.of()).warnings())))
        .contains(
            file + ":1: \"mcpServers\"",
            file + ":3: server \"a\": \"env\"",
            "write \"environment\"",
            "write \"local\"",
            file + ":5: server \"b\": \"enviroment\" is ignored; did you mean \"environment\"?",
            "did you mean \"lazy\"?",
            "belongs at the top level",
            "\"pluginHost.idleStop\" is ignored; it must be a whole number");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "{'type': 'local'} | \"command\"",
        "{'command': []} | \"command\"",
        "{'command': [['x']]} | \"command\"",
        "{} | \"type\"",
        "{'type': 'pigeon'} | \"type\"",
        "{'type': 'remote', 'url': 'localhost:80'} | \"url\"",
        "{'url': 'http://h', 'headers': {'A': 'x\\r\\nB: y'}} | \"headers\"",
        "{'command': ['x'], 'environment': {'A': {}}} | \"environment.A\"",
        "{'command': ['x'], 'timeout': -1} | \"timeout\"",
        "{'command': ['x'], 'enabled': 'maybe'} | \"enabled\"",
        "{'command': ['x'], 'cwd': 1} | \"cwd\"",
        "7 | must be an object"
      })
  void aMalformedEntryNamesFileLineAndKeyAndSpoilsNoOther(String entry, String key)
      throws Exception {
    Path file = global("{'mcp': {'good': {'command': ['x']},\n'bad': " + entry + "}}");

    assertThat(((ServerConfig.Invalid) server("bad")).problem())
        .startsWith(file + ":2: server \"bad\"")
        .contains(key);
    assertThat(local("good").command()).containsExactly("x");
  }

  @Test
  void aUsersOverrideOutranksThePluginThatRegistersTheServer() throws Exception {
    global("{'mcp': {'a': {'enabled': false}}}");
    ProjectConfig.Addition plugin =
        new ProjectConfig.Addition(
            "plugin p",
            TestFiles.json("{'a': {'type': 'local', 'command': ['x'], 'enabled': true}}"),
            false);

    assertThat(load().servers(List.of(plugin)).all())
        .singleElement()
        .isInstanceOf(ServerConfig.Valid.class)
        .matches(server -> !server.enabled());
  }

  @Test
  void onlyWhatDecidesTheToolsChangesTheCatalogueKey() throws Exception {
    global(
        "{'mcp': {'a': {'command': ['x']}, 'slow': {'command': ['x'], 'timeout': 9}, 'other': {'command': ['x'], 'environment': {'MODE': 'y'}}}}");

    assertThat(launch("a").catalogueKey())
        .isEqualTo(launch("slow").catalogueKey())
        .isNotEqualTo(launch("other").catalogueKey());
  }

  @Test
  void theReportGivesOriginsAndMasksEveryKindOfSecret() throws Exception {
    global(
        "{'provider': {'p': {'options': {'apiKey': 'secret-1'}}}, 'permission': {'get_token': 'deny'}, 'mcp': {"
            + "'a': {'command': ['x', '--api-key', 'secret-2', '--token=secret-3', 'pg://me:secret-4@db'], 'environment': {'GITHUB_PAT': 'secret-5'}},"
            + "'b': {'url': 'https://example.com/?access_token=secret-6&v=1', 'headers': {'X-Who': 'secret-7'}}}}");
    Path project = inProject("{'mcp': {\n'a': {'cwd': 'plain'}}}");
    ProjectConfig config = load();
    config.servers(List.of());

    assertThat(config.report(List.of()).toString()).doesNotContain("secret-").contains("\"deny\"");
    assertThat(config.report(List.of()))
        .contains(
            Json.object()
                .put("key", "mcp.a.cwd")
                .put("value", "plain")
                .put("origin", project + ":2"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'command': ['x'], 'environment': {'ANY': 'hush', 'PIN': 4711}}",
        "{'command': ['x'], 'enviroment': ['ANY=hush'], 'headers': 'X-Who: hush'}",
        "{'command': ['x', 'Server=db;User Id=me;Pwd=hush;', '--header', 'X-Who: hush']}",
        "{'command': ['sh', '-c', 'x --token hush --port 1'], 'credentials': {'a': 'hush'}}",
        "{'command': ['x', '--api-key', 'hush'], 'timeout': -1}",
        "{'command': ['x', 'Authorization: Basic hush==']}",
        "{'command': 'x {env:PLAIN}'}",
        "{'command': ['x', {env:PLAIN}]}",
        "{'url': 'https://hush@example.com/'}",
        "{'url': 'https://hush:x-oauth-basic@example.com/'}",
        "{'url': 'https://me:a/b@hush@example.com/'}",
        "{'url': 'https://example.com/{env:PLAIN}/mcp'}",
        "{'type': 'pigeon', 'url': 'https://example.com/?v=1&api_key=hush'}",
        "'npx x --password=hush'"
      })
  void theReportShowsNoSecretHoweverAnEntryIsWritten(String entry) throws Exception {
    world.variables.put("PLAIN", "hush");
    global("{'mcp': {'a': " + entry + "}}");

    assertThat(load().report(List.of()).findValues("value").toString())
        .doesNotContain("hush", "4711");
  }

  @Test
  void theReportShowsPlaceholdersAndWhatIsHarmless() throws Exception {
    world.variables.put("PLAIN", "hush");
    global(
        "{'mcp': {'env-tokens': {'url': 'http://localhost:80/@scope/{env:PLAIN}', 'headers': {'A': 'Bearer {env:PLAIN}'}}}, 'maxTokens': 9}");

    assertThat(load().report(List.of()).findValuesAsText("value"))
        .containsExactlyInAnyOrder(
            "http://localhost:80/@scope/{env:PLAIN}", "Bearer {env:PLAIN}", "9");
  }

  @Test
  void secretsInsideValuesAreMaskedWhereverTheyTurnUp() throws Exception {
    world.variables.put("PLAIN", "secret-5");
    global(
        """
        {'mcp': {'b': {'url': 'https://example.com/{env:PLAIN}/mcp'}, 'a': {'command': ['x'], 'environment': {
          'A': 'Bearer secret-1', 'B': '{\\'apiKey\\': \\'secret-2\\', \\'region\\': \\'harmless\\'}',
          'C': 'Server=harmless;Password=secret-3;User Id=me', 'D': 'https://secret-4-that-is-long@harmless'}}}}""");
    load().servers(List.of());

    assertThat(secrets.mask("secret-1 secret-2 secret-3 secret-4-that-is-long secret-5 harmless"))
        .isEqualTo("*** *** *** *** *** harmless");
  }

  private List<Long> timeouts(String server) throws ConfigException {
    Settings settings = launch(server).settings();
    return Stream.of(Setting.STARTUP_TIMEOUT, Setting.CATALOG_TIMEOUT, Setting.EXECUTION_TIMEOUT)
        .map(setting -> settings.duration(setting).toMillis())
        .toList();
  }
}
