package dev.pluginhost.plugin.js;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pluginhost.api.PluginContext;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.json.PlainJson;
import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.config.PluginEntry;
import dev.pluginhost.plugin.PluginSource;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** What a script is told when it starts: the {@code Setup} of the adapter. */
final class StartParams {
  private StartParams() {}

  static ObjectNode of(
      JsPluginSource source, Path entry, PluginContext context, List<String> knownParts) {
    Environment environment = source.services().environment();
    ObjectNode params =
        Json.object()
            .put("id", source.id())
            .put("entry", entry.toString())
            .put("toolsFile", source.code() instanceof PluginCode.Tools);
    params.set("options", PlainJson.tree(context.options()));
    params.set("config", PlainJson.tree(context.config()));
    source.config().entries().stream()
        .filter(item -> PluginSource.rankOf(source.config(), item) > source.rank())
        .map(PluginEntry::spec)
        .filter(spec -> spec.startsWith("-"))
        .map(spec -> spec.substring(1))
        .forEach(params.putArray("switchedOff")::add);
    knownParts.forEach(params.putArray("knownParts")::add);
    Path worktree = worktree(context.directory());
    params
        .putObject("project")
        .put("id", Json.digest(TextNode.valueOf(worktree.toString())).substring(0, 40))
        .put("git", Files.exists(worktree.resolve(".git")))
        .putObject("paths")
        .put("directory", context.directory().toString())
        .put("worktree", worktree.toString())
        .put("home", environment.home().toString())
        .put("config", environment.openCodeConfig().toString())
        .put("state", environment.state().toString());
    return params;
  }

  private static Path worktree(Path directory) {
    for (Path folder = directory; folder != null; folder = folder.getParent()) {
      if (Files.exists(folder.resolve(".git"))) {
        return folder;
      }
    }
    return directory;
  }
}
