package dev.pluginhost.embed;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.inject.Module;
import com.google.inject.multibindings.Multibinder;
import dev.pluginhost.api.Plugin;
import dev.pluginhost.api.ServerEntry;
import dev.pluginhost.api.ToolResult;
import dev.pluginhost.app.Host;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.json.PlainJson;
import dev.pluginhost.base.masking.MaskedLogger;
import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.base.platform.Secrets;
import dev.pluginhost.base.platform.Text;
import dev.pluginhost.plugin.Failures;
import dev.pluginhost.plugin.PluginLoader;
import dev.pluginhost.plugin.PluginSource;
import dev.pluginhost.plugin.PluginStatus;
import dev.pluginhost.plugin.ProgramSource;
import dev.pluginhost.project.Project;
import dev.pluginhost.project.Projects;
import dev.pluginhost.protocol.call.Caller;
import dev.pluginhost.protocol.call.Reply;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * A host inside a Java program, serving one project and binding no port. Any thread may use it.
 * Calls pass the project's rules and hooks as an agent's do.
 */
public final class EmbeddedHost implements AutoCloseable {
  private final Host host;
  private final Runnable endMasking;
  private final Project project;
  private final Caller caller = Caller.unattended("embedded-" + UUID.randomUUID());
  private final AtomicBoolean closed = new AtomicBoolean();

  private EmbeddedHost(Host host, Runnable endMasking, Project project) {
    this.host = host;
    this.endMasking = endMasking;
    this.project = project;
  }

  public static Builder builder() {
    return new Builder();
  }

  /**
   * The tools as MCP's {@code tools/list} shows them. It waits for servers that were never listed.
   */
  public List<Map<String, @Nullable Object>> tools() throws InterruptedException {
    return await(project.toolbox().tools())
        .listed()
        .valueStream()
        .map(tool -> PlainJson.toMap((ObjectNode) tool))
        .toList();
  }

  /** In plugin order. */
  public List<PluginStatus> plugins() throws InterruptedException {
    return await(project.view()).plugins().statuses();
  }

  /**
   * Calls a tool and waits for it; an interrupt cancels the call. Whatever goes wrong with the
   * call, an unknown name too, is a result that {@link ToolResult#isError}.
   */
  public ToolResult call(String tool, Map<String, ?> arguments) throws InterruptedException {
    requireOpen();
    ObjectNode params =
        Json.object().put("name", tool).set("arguments", PlainJson.object(arguments));
    Reply reply = await(project.toolbox().call(params, caller));
    if (reply instanceof Reply.Fault fault) {
      return ToolResult.error(fault.message());
    }
    return ((Reply.Result) reply).value() instanceof ObjectNode fields
        ? new ToolResult(PlainJson.toMap(fields))
        : ToolResult.error("The result of " + tool + " is not a JSON object");
  }

  /** Returns when the plugins have closed and every process that the host started has ended. */
  @Override
  public void close() {
    if (closed.compareAndSet(false, true)) {
      host.close();
      endMasking.run();
    }
  }

  /** A stopped host has no threads, so nothing would ever answer. */
  private void requireOpen() {
    if (closed.get()) {
      throw new IllegalStateException("The host is closed");
    }
  }

  private <T> T await(CompletableFuture<T> future) throws InterruptedException {
    requireOpen();
    try {
      return future.get();
    } catch (InterruptedException e) {
      future.cancel(true);
      throw e;
    } catch (ExecutionException e) {
      throw new IllegalStateException(Failures.describe(e), e.getCause());
    }
  }

  /** With nothing set, the host reads the user's OpenCode config as {@code serve} does. */
  public static final class Builder {
    private final Map<String, String> variables = new HashMap<>(System.getenv());
    private final List<PluginSource> plugins = new ArrayList<>();
    private final Map<String, ServerEntry> servers = new LinkedHashMap<>();
    private final List<String> secretOptions = new ArrayList<>();
    private Path directory = Path.of("");

    private Builder() {}

    /**
     * The project; by default the working directory. Its config, plugins and servers are trusted.
     */
    public Builder directory(Path directory) {
      this.directory = directory;
      return this;
    }

    /** Replaces the environment, which the host's folders follow and its children inherit. */
    public Builder environment(Map<String, String> environment) {
      variables.clear();
      variables.putAll(environment);
      return this;
    }

    /**
     * Keeps the host away from the user's global config, caches and storage: all are under {@code
     * home}.
     */
    public Builder home(Path home) {
      variables
          .keySet()
          .removeIf(name -> name.matches("XDG_[A-Z]+_HOME|OPENCODE_(CONFIG.*|PERMISSION)"));
      variables.put("HOME", home.toAbsolutePath().toString());
      variables.put("USERPROFILE", home.toAbsolutePath().toString());
      return this;
    }

    /**
     * Adds a plugin. These run in the order they were added, before the plugins found elsewhere.
     */
    public Builder plugin(String id, Callable<? extends Plugin> factory) {
      return plugin(id, Map.of(), factory);
    }

    public Builder plugin(String id, Map<String, ?> options, Callable<? extends Plugin> factory) {
      if (plugins.stream().anyMatch(plugin -> plugin.id().equals(id))) {
        throw new IllegalArgumentException("There is a plugin " + id + " already");
      }
      int rank = Integer.MIN_VALUE + plugins.size();
      ObjectNode given = PlainJson.object(options);
      secretOptions.addAll(Secrets.in(given));
      plugins.add(new ProgramSource(id, rank, given, factory));
      return this;
    }

    /** Adds an MCP server for the host to keep alive. */
    public Builder server(String name, ServerEntry entry) {
      servers.put(name, entry);
      return this;
    }

    /**
     * Starts the host, and waits until each plugin has loaded or failed.
     *
     * @throws IllegalStateException if the config cannot be read or a server's entry is malformed
     * @throws IllegalArgumentException if the directory is missing
     */
    public EmbeddedHost start() throws InterruptedException {
      if (!Files.isDirectory(directory)) {
        throw new IllegalArgumentException(directory + " is not a directory");
      }
      List<PluginSource> sources = List.copyOf(plugins);
      Module program =
          binder ->
              Multibinder.newSetBinder(binder, PluginLoader.class)
                  .addBinding()
                  .toInstance(config -> sources);
      Environment environment =
          new Environment(variables, directory.toAbsolutePath(), Environment.Os.current());
      Secrets secrets = new Secrets();
      secretOptions.forEach(secrets::add);
      Runnable endMasking = MaskedLogger.maskWith(text -> secrets.mask(Text.oneLine(text)));
      Host host;
      try {
        host = Host.create(environment, secrets, Optional.empty(), program);
      } catch (RuntimeException e) {
        endMasking.run();
        throw e;
      }
      try {
        EmbeddedHost embedded = new EmbeddedHost(host, endMasking, host.get(Projects.class).own());
        for (Map.Entry<String, ServerEntry> server : servers.entrySet()) {
          embedded.await(
              embedded.project.putServer(
                  server.getKey(), PlainJson.object(server.getValue().fields())));
        }
        embedded.await(embedded.await(embedded.project.view()).plugins().loaded());
        return embedded;
      } catch (InterruptedException | RuntimeException e) {
        host.close();
        endMasking.run();
        throw e;
      }
    }
  }
}
