package dev.pluginhost.plugin.jar;

import static dev.pluginhost.plugin.PluginWorld.await;
import static dev.pluginhost.plugin.PluginWorld.text;
import static dev.pluginhost.plugin.jar.PluginJars.jar;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pluginhost.api.Tool;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.plugin.PluginSource;
import dev.pluginhost.plugin.PluginStatus;
import dev.pluginhost.plugin.PluginStatus.State;
import dev.pluginhost.plugin.PluginWorld;
import dev.pluginhost.plugin.ProjectPlugins;
import dev.pluginhost.plugin.hooks.ThroughHooks;
import dev.pluginhost.protocol.call.Invocation;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class JarLoadingTest {
  @RegisterExtension final PluginWorld world = new PluginWorld();

  @Test
  void aPluginSeesTheJdkAndTheApiAlone() throws IOException {
    Map<String, byte[]> entries =
        tool(
            """
            String seen = "";
            for (String name : List.of("java.sql.Date", "com.google.inject.Guice",
                "com.fasterxml.jackson.core.JsonParser", "dev.pluginhost.base.json.Json", "org.slf4j.Logger")) {
              try { Thread.currentThread().getContextClassLoader().loadClass(name); seen += name; }
              catch (ClassNotFoundException e) {}
            }
            return ToolResult.text(seen);
            """);
    entries.put("dev/pluginhost/api/Plugin.class", "a bundled copy is ignored".getBytes(UTF_8));
    world.write("global/plugins/probe-1.2.0-SNAPSHOT.jar", jar(entries));

    world.load();

    assertThat(world.call("t")).isEqualTo("java.sql.Date");
    assertThat(world.status("probe").tools()).containsExactly("t");
  }

  @Test
  void aPluginFindsTheServicesOfTheJdkButNotThoseOfTheHost() throws IOException {
    install(
        "services",
        jar(
            tool(
                """
                java.util.random.RandomGenerator.getDefault();
                String hosts = "META-INF/services/org.slf4j.spi.SLF4JServiceProvider";
                return ToolResult.text(
                    ServiceLoader.load(java.util.spi.ToolProvider.class).findFirst().isPresent() + " "
                    + getClass().getClassLoader().getResources(hosts).hasMoreElements());
                """)));

    world.load();

    assertThat(world.call("t")).isEqualTo("true false");
  }

  @Test
  void eachKindOfBadJarIsNamedWhileTheRestLoad() throws IOException {
    Map<String, byte[]> good = tool("return ToolResult.text(\"fine\");");
    byte[] whole = jar(good);
    byte[] future = good.get("P.class").clone();
    future[7] = 44 + 80;
    Map<String, byte[]> lacking =
        PluginJars.plugin(world.root(), "static class Library {} Object used = new Library();");
    lacking.remove("P$Library.class");
    install("good", whole);
    install("corrupt", "not a zip".getBytes(UTF_8));
    install("half", Arrays.copyOf(whole, whole.length / 2));
    install("library", jar(Map.of("P.class", good.get("P.class"))));
    install("misnamed", jar(with(good, PluginJars.SERVICES, "Q".getBytes(UTF_8))));
    install("java", jar(with(good, "P.class", future)));
    install(
        "api",
        jar(with(good, "META-INF/MANIFEST.MF", "Plugin-Host-Api: 99.0.0\n".getBytes(UTF_8))));
    install("lacking", jar(lacking));
    install(
        "throws",
        jar(
            PluginJars.plugin(
                world.root(), "public P() { throw new IllegalStateException(\"no key\"); }")));
    world.addEntry("./absent.jar", Json.object());

    world.load();

    assertThat(world.call("t")).isEqualTo("fine");
    assertThat(error("corrupt")).startsWith("corrupt.jar is damaged or only partly copied");
    assertThat(error("half")).startsWith("half.jar is damaged or only partly copied");
    assertThat(error("library")).contains("no provider", PluginJars.SERVICES);
    assertThat(error("misnamed")).contains("Q not found");
    assertThat(error("java")).startsWith("it was built for Java 80, and the host runs on Java");
    assertThat(error("api")).contains("plugins-api 99.0.0", ApiVersion.current());
    assertThat(error("lacking")).contains("needs the class P$Library");
    assertThat(error("throws")).endsWith("no key");
    assertThat(error("absent")).contains("absent.jar does not exist");
  }

  @Test
  void aClassOfANewerApiIsExplainedWithoutAManifest() throws IOException {
    List<String> sources =
        List.of(
            "package dev.pluginhost.api; public interface Future {}",
            "import dev.pluginhost.api.*; public class P implements Plugin, Future {}");
    Map<String, byte[]> classes =
        PluginJars.compile(world.root(), PluginJars.apiClassPath(), sources);
    install(
        "newer",
        jar(Map.of("P.class", classes.get("P.class"), PluginJars.SERVICES, "P".getBytes(UTF_8))));

    world.load();

    assertThat(error("newer")).contains("built for another plugins-api", "Future");
  }

  @Test
  void aFolderOfJarsIsOnePluginUnlessItIsAJavaScriptPackage() throws IOException {
    Map<String, byte[]> entries =
        tool("class Library {} return ToolResult.text(new Library().getClass().getName());");
    byte[] library = jar(Map.of("P$1Library.class", entries.remove("P$1Library.class")));
    world.write("project/plugin/kit/library.jar", library);
    world.write("project/plugin/kit/main.jar", jar(entries));
    world.write("project/plugin/script/helper.jar", library);
    world.write("project/plugin/script/index.ts", new byte[0]);

    assertThat(world.load().statuses()).extracting(PluginStatus::id).containsExactly("kit");
    assertThat(world.call("t")).isEqualTo("P$1Library");
  }

  @Test
  void overwritingAJarDoesNotHarmTheVersionInService() throws IOException {
    Path file =
        install(
            "a",
            jar(tool("class Late {} return ToolResult.text(new Late().getClass().getName());")));
    world.load();

    Files.writeString(file, "half a jar");

    world.eventually(() -> assertThat(world.status("a").error()).isPresent());
    assertThat(world.call("t")).isEqualTo("P$1Late");
  }

  @Test
  void theOldClassLoaderIsCollectedAfterAReload() throws IOException {
    String key = "old-loader-" + UUID.randomUUID();
    install(
        "a",
        jar(
            PluginJars.plugin(
                world.root(),
                """
                static class Fields extends HashMap<String, Object> {}
                public void start(PluginContext context) throws Exception {
                  System.getProperties().put("%s", new java.lang.ref.WeakReference<>(P.class.getClassLoader()));
                  context.storage().set("k", new Fields());
                }
                public List<Tool> tools() { return List.of(Tool.of("t", "", new Fields(), call -> ToolResult.text("one"))); }
                public List<BeforeHook> beforeHooks() { return List.of(call -> new Fields()); }
                public List<DefinitionHook> definitionHooks() { return List.of(tool -> tool); }
                """
                    .formatted(key))));
    ProjectPlugins plugins = world.load();
    WeakReference<?> loader = (WeakReference<?>) System.getProperties().remove(key);
    Invocation invocation = world.agent.invocation("t", Json.object());
    assertThat(
            text(
                ThroughHooks.call(
                    plugins, invocation, plugins.contributions().tools().get(0).handler())))
        .isEqualTo("one");
    System.gc();
    assertThat(loader.refersTo(null)).isFalse();

    install("a", jar(tool("return ToolResult.text(\"two\");")));
    world.eventually(() -> assertThat(world.call("t")).isEqualTo("two"));

    await(
        () -> {
          System.gc();
          assertThat(loader.refersTo(null)).as("the old loader is gone").isTrue();
        });
  }

  @Test
  void copiesOfReplacedAndRemovedJarsAreSweptAway() throws IOException {
    JarCopies copies = new JarCopies(world.environment());
    Path a = install("a", new byte[] {1});
    Path b = install("b", new byte[] {1});
    JarCopies.Copy inUse = aged(copies.copy(a, List.of(a)));
    JarCopies.Copy replaced = aged(copies.copy(install("a", new byte[] {2}), List.of(a)));
    JarCopies.Copy removed = copies.copy(b, List.of(b));
    replaced.release().run();
    removed.release().run();
    Files.delete(b);

    JarCopies.Copy again = copies.copy(install("a", new byte[] {1}), List.of(a));

    assertThat(again.jars()).isEqualTo(inUse.jars());
    assertThat(inUse.jars().get(0)).hasBinaryContent(new byte[] {1});
    assertThat(replaced.jars().get(0)).doesNotExist();
    assertThat(removed.jars().get(0)).doesNotExist();
  }

  @Test
  void providersOnTheClassPathLoadBesideABrokenOne() throws Exception {
    Map<String, byte[]> entries =
        with(tool("return null;"), PluginJars.SERVICES, "Absent\nP\n".getBytes(UTF_8));
    URL url = world.write("library.jar", jar(entries)).toUri().toURL();
    try (URLClassLoader classPath =
        new URLClassLoader(new URL[] {url}, getClass().getClassLoader())) {
      List<PluginSource> sources = new ClassPathLoader(classPath).discover(world.config());

      assertThat(sources).hasSize(2);
      assertThatThrownBy(sources.get(0)::load).hasMessageContaining("Absent not found");
      assertThat(sources.get(1).load().tools()).extracting(Tool::name).containsExactly("t");
    }
  }

  private static JarCopies.Copy aged(JarCopies.Copy copy) throws IOException {
    Files.setLastModifiedTime(copy.jars().get(0).getParent(), FileTime.fromMillis(0));
    return copy;
  }

  private Map<String, byte[]> tool(String handlerBody) throws IOException {
    return PluginJars.plugin(
        world.root(),
        "public List<Tool> tools() { return List.of(Tool.of(\"t\", \"\", Map.of(), call -> {%s})); }"
            .formatted(handlerBody));
  }

  private static Map<String, byte[]> with(
      Map<String, byte[]> entries, String name, byte[] content) {
    Map<String, byte[]> changed = new TreeMap<>(entries);
    changed.put(name, content);
    return changed;
  }

  private Path install(String id, byte[] jar) throws IOException {
    return world.write("global/plugins/" + id + ".jar", jar);
  }

  private String error(String id) {
    assertThat(world.status(id).state()).isEqualTo(State.FAILED);
    return world.status(id).error().orElseThrow();
  }
}
