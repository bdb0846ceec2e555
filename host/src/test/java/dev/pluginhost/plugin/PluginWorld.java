package dev.pluginhost.plugin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.common.util.concurrent.Uninterruptibles;
import com.google.inject.Guice;
import com.google.inject.Module;
import com.google.inject.multibindings.Multibinder;
import dev.pluginhost.api.Plugin;
import dev.pluginhost.base.concurrent.Lifecycle;
import dev.pluginhost.base.concurrent.Scheduler;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.base.platform.FileWatcher;
import dev.pluginhost.base.platform.PrivateFiles;
import dev.pluginhost.config.PluginConfig;
import dev.pluginhost.config.PluginEntry;
import dev.pluginhost.config.Setting;
import dev.pluginhost.config.Settings;
import dev.pluginhost.plugin.jar.JavaPluginsModule;
import dev.pluginhost.protocol.call.Reply;
import dev.pluginhost.testing.FakeScheduler;
import dev.pluginhost.testing.Wait;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * A project's plugins on a real disk and real threads, with a fake clock. Besides jars it loads
 * {@code *.fake} files, each of which names a plugin that the test has made.
 */
public final class PluginWorld implements BeforeEachCallback, AfterEachCallback {
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  public final FakeScheduler clock = new FakeScheduler();
  public final FakeAgent agent = new FakeAgent();
  private final Map<String, Callable<Plugin>> versions = new ConcurrentHashMap<>();
  private final List<PluginEntry> entries = new ArrayList<>();
  private Settings settings =
      Settings.DEFAULTS.with(Setting.PLUGIN_LOAD_TIMEOUT, Duration.ofDays(1));
  private Path root;
  private String project = "project";
  private ExecutorService workers;
  private Lifecycle lifecycle = new Lifecycle();
  private ProjectPlugins plugins;

  @Override
  public void beforeEach(ExtensionContext context) throws IOException {
    root = Files.createTempDirectory("plugin world").toRealPath();
    workers = Executors.newCachedThreadPool();
  }

  @Override
  public void afterEach(ExtensionContext context) throws IOException {
    lifecycle.close();
    workers.shutdownNow();
    assertThat(Uninterruptibles.awaitTerminationUninterruptibly(workers, PATIENCE)).isTrue();
    MoreFiles.deleteRecursively(root, RecursiveDeleteOption.ALLOW_INSECURE);
  }

  public Path root() {
    return root;
  }

  public Environment environment() {
    return new Environment(
        Map.of("HOME", root.toString(), "USERPROFILE", root.toString()),
        root,
        Environment.Os.current());
  }

  public void set(Setting setting, long millis) {
    settings = settings.with(setting, Duration.ofMillis(millis));
  }

  /** Makes the next host open another project, which has the same global folder. */
  public void switchProject() {
    project += "'";
  }

  public void addEntry(String spec, ObjectNode options) {
    entries.add(new PluginEntry(spec, options, root));
  }

  public PluginConfig config() {
    return new PluginConfig(
        root,
        List.of(root.resolve("global"), root.resolve(project)),
        List.copyOf(entries),
        List.of(),
        Json.object(),
        settings);
  }

  /** Writes or replaces a plugin in the global folder. */
  public Path put(String id, Callable<Plugin> version) throws IOException {
    return put("global", id, version);
  }

  public Path put(String folder, String id, Callable<Plugin> version) throws IOException {
    String key = "v".repeat(versions.size() + 1);
    versions.put(key, version);
    return write(folder + "/plugins/" + id + ".fake", key.getBytes(UTF_8));
  }

  public Path write(String path, byte[] content) throws IOException {
    PrivateFiles.write(root.resolve(path), content);
    return root.resolve(path);
  }

  /** Starts a host, after stopping the one before, and does not wait for its plugins. */
  public ProjectPlugins open() {
    lifecycle.close();
    lifecycle = new Lifecycle();
    Module outside =
        binder -> {
          binder.requireExplicitBindings();
          binder.bind(Scheduler.class).toInstance(clock);
          binder.bind(Executor.class).toInstance(workers);
          binder.bind(Lifecycle.class).toInstance(lifecycle);
          binder.bind(Environment.class).toInstance(environment());
          binder.bind(FileWatcher.class);
          Multibinder.newSetBinder(binder, PluginLoader.class)
              .addBinding()
              .toInstance(this::discover);
        };
    plugins =
        Guice.createInjector(outside, new PluginModule(), new JavaPluginsModule())
            .getInstance(PluginManager.class)
            .open(config(), Set.of(PluginKind.JAVA), () -> {});
    return plugins;
  }

  public ProjectPlugins load() {
    get(open().loaded());
    return plugins;
  }

  public List<String> toolNames() {
    return plugins.contributions().tools().stream().map(PluginTool::name).toList();
  }

  public PluginStatus status(String id) {
    return plugins.statuses().stream()
        .filter(status -> status.id().equals(id))
        .findFirst()
        .orElseThrow(() -> new AssertionError("no plugin " + id + " in " + plugins.statuses()));
  }

  public CompletableFuture<Reply> start(String tool, ObjectNode arguments) {
    return plugins.contributions().tools().stream()
        .filter(candidate -> candidate.name().equals(tool))
        .findFirst()
        .orElseThrow(() -> new AssertionError("no tool " + tool + " in " + plugins.statuses()))
        .handler()
        .call(agent.invocation(tool, arguments));
  }

  public String call(String tool) {
    return text(start(tool, Json.object()));
  }

  /** Waits while the clock runs, so that changed files are noticed. */
  public void eventually(Runnable assertion) {
    await(
        () -> {
          clock.advanceMillis(200);
          assertion.run();
        });
  }

  /** Waits while the clock stands still. */
  public static void await(Runnable assertion) {
    Awaitility.await()
        .pollInSameThread()
        .pollInterval(Duration.ofMillis(2))
        .atMost(PATIENCE)
        .untilAsserted(assertion::run);
  }

  public static <T> T get(CompletableFuture<T> future) {
    return future.copy().orTimeout(PATIENCE.toSeconds(), SECONDS).join();
  }

  /** The text of a result, after "error: " if it is one. */
  public static String text(CompletableFuture<Reply> reply) {
    JsonNode result = ((Reply.Result) get(reply)).value();
    return (result.path("isError").asBoolean() ? "error: " : "")
        + result.at("/content/0/text").asText();
  }

  private List<PluginSource> discover(PluginConfig config) {
    List<PluginSource> found = new ArrayList<>();
    for (Path folder : config.folders()) {
      File[] files =
          folder.resolve("plugins").toFile().listFiles((in, name) -> name.endsWith(".fake"));
      for (File file : requireNonNullElse(files, new File[0])) {
        found.add(
            new FakeSource(
                file.toPath(), PluginSource.rankOf(config, folder), Json.object(), versions));
      }
    }
    for (PluginEntry entry : config.entries()) {
      if (entry.spec().endsWith(".fake")) {
        int rank = PluginSource.rankOf(config, entry);
        found.add(new FakeSource(root.resolve(entry.spec()), rank, entry.options(), versions));
      }
    }
    return found;
  }

  private record FakeSource(
      Path file, int rank, ObjectNode options, Map<String, Callable<Plugin>> versions)
      implements PluginSource {
    @Override
    public String id() {
      return MoreFiles.getNameWithoutExtension(file).replaceFirst("-\\d+\\.\\d+$", "");
    }

    @Override
    public PluginKind kind() {
      return PluginKind.JAVA;
    }

    @Override
    public Origin origin() {
      return Origin.local(file);
    }

    @Override
    public List<Path> files() {
      return List.of(file);
    }

    @Override
    public Plugin load() throws Exception {
      return versions.get(Files.readString(file)).call();
    }
  }

  /** Waits until plugins that were closed have ended, and what they saved is on disk. */
  public static void awaitFinished(ProjectPlugins plugins) {
    Wait.get(plugins.finished());
  }
}
