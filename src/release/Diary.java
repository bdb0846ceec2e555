import dev.pluginhost.api.BeforeHook;
import dev.pluginhost.api.Plugin;
import dev.pluginhost.api.PluginContext;
import dev.pluginhost.api.PluginStorage;
import dev.pluginhost.api.Prompt;
import dev.pluginhost.api.ServerEntry;
import dev.pluginhost.api.Tool;
import dev.pluginhost.api.ToolCall;
import dev.pluginhost.api.ToolResult;
import dev.pluginhost.embed.EmbeddedHost;
import dev.pluginhost.plugin.PluginStatus;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A plugin with one of everything that the host stores, and a program that embeds it. */
public final class Diary implements Plugin {
  private final String prefix;
  private PluginStorage storage;

  public Diary() {
    this("");
  }

  private Diary(String prefix) {
    this.prefix = prefix;
  }

  /** A file in the project makes it hang or fail, while its jar stays the same. */
  @Override
  public void start(PluginContext context) throws IOException, InterruptedException {
    while (Files.exists(context.directory().resolve("hang"))) {
      Thread.sleep(20);
    }
    if (Files.exists(context.directory().resolve("fail"))) {
      throw new IOException("told to fail");
    }
    storage = context.storage();
  }

  @Override
  public List<Tool> tools() {
    return List.of(
        Tool.of(
            prefix + "remember", "Stores its arguments.", Map.of("type", "object"), this::remember),
        Tool.of(
            prefix + "recall",
            "Lists what is stored.",
            Map.of("type", "object"),
            call -> recall()));
  }

  @Override
  public List<Prompt> prompts() {
    return List.of(new Prompt(Map.of("name", "review"), call -> "Review the day."));
  }

  @Override
  public Map<String, ServerEntry> servers() {
    return Map.of("archive", ServerEntry.local("notes-server", "--archive"));
  }

  @Override
  public List<BeforeHook> beforeHooks() {
    return List.of(call -> call.arguments());
  }

  private ToolResult remember(ToolCall call) throws IOException {
    for (Map.Entry<String, Object> argument : call.arguments().entrySet()) {
      storage.set(argument.getKey(), argument.getValue());
    }
    return recall();
  }

  private ToolResult recall() throws IOException {
    List<String> lines = new ArrayList<>();
    for (String key : storage.keys("")) {
      lines.add(key + "=" + storage.get(key).orElse(null));
    }
    return ToolResult.text(String.join("\n", lines));
  }

  /** Stores each argument as a key, and prints the plugins and all that is stored. */
  public static final class Program {
    public static void main(String[] keys) throws InterruptedException {
      try (EmbeddedHost host =
          EmbeddedHost.builder().plugin("inside", () -> new Diary("inside_")).start()) {
        for (PluginStatus plugin : host.plugins()) {
          System.out.println(
              plugin.id()
                  + " "
                  + plugin.kind()
                  + " "
                  + plugin.origin().type()
                  + " "
                  + plugin.state());
        }
        for (String key : keys) {
          host.call("inside_remember", Map.of(key, true));
        }
        System.out.println(host.call("inside_recall", Map.of()).text());
      }
    }
  }
}
