package dev.pluginhost.cli.install;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.testing.TestFiles;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ClaudeManagedSettingsTest {
  @TempDir Path folder;

  @Test
  void dropInsCountBesideTheMainFile() throws IOException {
    Path dropIn = TestFiles.write(folder.resolve("managed-settings.d/10-mcp.json"), "{}");
    TestFiles.write(dropIn.resolveSibling("._10-mcp.json"), "");
    TestFiles.write(dropIn.resolveSibling("README"), "");

    assertThat(new ClaudeManagedSettings(Environment.Os.LINUX, folder).files())
        .containsExactly(folder.resolve("managed-settings.json"), dropIn);
  }

  @Test
  void onMacOsDeviceManagementCountsToo() throws IOException {
    Path preferences = Path.of("/Library/Managed Preferences");
    String name = "com.anthropic.claudecode.plist";

    assertThat(new ClaudeManagedSettings(Environment.Os.MAC, folder).files())
        .contains(
            preferences.resolve(name),
            preferences.resolve(System.getProperty("user.name")).resolve(name));
  }
}
