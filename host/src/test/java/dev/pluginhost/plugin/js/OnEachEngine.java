package dev.pluginhost.plugin.js;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.ClassTemplate;
import org.junit.jupiter.api.extension.ClassTemplateInvocationContext;
import org.junit.jupiter.api.extension.ClassTemplateInvocationContextProvider;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.Extension;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Runs a class's tests on GraalJS and on Bun, each with a {@link JsProject} for that engine. */
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.RUNTIME)
@ClassTemplate
@ExtendWith(OnEachEngine.Engines.class)
@interface OnEachEngine {
  final class Engines implements ClassTemplateInvocationContextProvider {
    @Override
    public boolean supportsClassTemplate(ExtensionContext context) {
      return true;
    }

    @Override
    public Stream<Engine> provideClassTemplateInvocationContexts(ExtensionContext context) {
      return Stream.of(new Engine("graaljs"), new Engine("bun"));
    }
  }

  record Engine(String name) implements ClassTemplateInvocationContext, ExecutionCondition {
    @Override
    public String getDisplayName(int invocation) {
      return name;
    }

    @Override
    public List<Extension> getAdditionalExtensions() {
      return List.of(this, new SharedWorker(name));
    }

    @Override
    public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
      return name.equals("bun") && JsHost.bun().isEmpty()
          ? ConditionEvaluationResult.disabled("Bun is not on the PATH")
          : ConditionEvaluationResult.enabled(name);
    }
  }
}
