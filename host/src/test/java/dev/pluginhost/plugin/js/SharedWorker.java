package dev.pluginhost.plugin.js;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.pluginhost.base.platform.Environment;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/** Gives each test a project of its own in one host, since a worker takes seconds to warm up. */
final class SharedWorker implements ParameterResolver, AfterEachCallback {
  private record Shared(JsHost host) implements AutoCloseable {
    @Override
    public void close() throws IOException {
      host.close();
      MoreFiles.deleteRecursively(host.home, RecursiveDeleteOption.ALLOW_INSECURE);
    }
  }

  private final List<JsProject> open = new ArrayList<>();
  private final String engine;

  SharedWorker() {
    this(EngineChoice.AUTO);
  }

  SharedWorker(String engine) {
    this.engine = engine;
  }

  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    return parameter.getParameter().getType() == JsProject.class;
  }

  @Override
  public JsProject resolveParameter(ParameterContext parameter, ExtensionContext context) {
    ExtensionContext.Store store = context.getRoot().getStore(ExtensionContext.Namespace.GLOBAL);
    try {
      if (store.get(Shared.class) == null) {
        Map<String, String> variables = Map.of(Environment.TOKEN_VARIABLE, "secret", "LC_ALL", "C");
        store.put(
            Shared.class, new Shared(new JsHost(Files.createTempDirectory("js-host"), variables)));
        store.get(Shared.class, Shared.class).host().keepWorkerWarm();
      }
      JsProject project = store.get(Shared.class, Shared.class).host().newProject();
      project.useEngine(engine);
      open.add(project);
      return project;
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
  }

  @Override
  public void afterEach(ExtensionContext context) {
    open.forEach(JsProject::close);
    open.clear();
  }
}
