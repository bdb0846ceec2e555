package dev.pluginhost.serve.dashboard;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.testing.BrowserScript;
import dev.pluginhost.testing.LocalFakeServer;
import dev.pluginhost.testing.TestFiles;
import dev.pluginhost.testing.World;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The assertions are in {@code src/test/browser/dashboard.mjs}. */
@Tag("needs-node")
class DashboardBrowserTest {
  private static final String MARKUP = "<img src=x onerror=alert(1)><b>bold</b>";

  @RegisterExtension final World world = new World();

  @Test
  void followsAnOutageByKeyboardAndShowsMarkupAsText() {
    LocalFakeServer server = world.local("notes");
    ObjectNode tool = Json.object().put("name", "markup").put("description", MARKUP);
    tool.set(
        "inputSchema",
        TestFiles.json(
            "{'type':'object','required':['n'],'properties':{'n':{'type':'integer','description':'%s'}}}"
                .formatted(MARKUP)));
    server.set("extra-tools", Json.array().add(tool).toString());
    Path flags = TestFiles.under(world.root.resolve("servers")).get(0).getParent();
    world.configure(server, world.remote("<i>far</i>/ é"));
    world.write("plugins/broken.jar", "This is no jar.");
    world.start();

    BrowserScript.run(
        world, "dashboard.mjs", flags.resolve("refuse-start").toString(), MARKUP, World.TOKEN);
  }
}
