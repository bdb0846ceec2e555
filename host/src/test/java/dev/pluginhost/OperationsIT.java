package dev.pluginhost;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.testing.RunningHost;
import dev.pluginhost.testing.TestFiles;
import dev.pluginhost.testing.World;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class OperationsIT {
  @RegisterExtension final World world = new World();

  @Test
  void logsJsonAndLoadsTheMetricsAndTheDashboardOnlyWhenAsked() {
    ObjectNode config = World.configOf(world.remote("a"));
    config.putObject("pluginHost").put("logFormat", "json");
    world.configure(config);
    world.variables.put("JDK_JAVA_OPTIONS", "-Xlog:class+load:file=classes.txt");
    Path classes = world.project.resolve("classes.txt");
    RunningHost host = world.startJar();

    host.agent().text("a_echo", "text", "one");
    assertThat(TestFiles.read(classes).lines()).noneMatch(line -> line.contains("io.micrometer"));
    assertThat(TestFiles.read(classes).lines())
        .noneMatch(line -> line.contains("com.networknt"))
        .filteredOn(line -> line.contains("dev.pluginhost.serve.dashboard."))
        .isNotEmpty()
        .allMatch(line -> line.matches(".*\\.(DashboardModule|DashboardRoutes|Passes)[ $].*"));
    assertThat(host.send("GET", "/metrics", "").body()).contains("pluginhost_calls_total");
    assertThat(TestFiles.read(classes).lines()).anyMatch(line -> line.contains("io.micrometer"));
    assertThat(host.send("GET", "/dashboard/main.js", "").statusCode()).isEqualTo(200);

    host.close();
    assertThat(host.log().lines().filter(line -> !line.contains("JDK_JAVA_OPTIONS")))
        .isNotEmpty()
        .allSatisfy(line -> assertThat(Json.parse(line).path("level").asText()).isEqualTo("info"));
  }
}
