package dev.pluginhost.serve.dashboard;

import com.fasterxml.jackson.databind.JsonNode;
import com.networknt.schema.Error;
import com.networknt.schema.ExecutionContext;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SchemaRegistryConfig;
import com.networknt.schema.dialect.DefaultDialectRegistry;
import com.networknt.schema.dialect.Dialect;
import com.networknt.schema.dialect.Dialects;
import com.networknt.schema.keyword.AnnotationKeyword;
import com.networknt.schema.path.PathType;
import com.networknt.schema.regex.RegularExpression;
import dev.pluginhost.base.platform.Text;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Checks arguments against a tool's JSON Schema. A server wrote that schema, so the check loads
 * nothing that it refers to, and gives up on one that asks for too much work.
 */
final class ArgumentCheck {
  static final int MAX_PROBLEMS = 20;
  private static final int MAX_STEPS = 200_000;
  private static final int MAX_PATTERN_STEPS = 10_000_000;
  private static final int MAX_PROBLEM_CHARACTERS = 500;

  /** Servers add keywords of their own, of which the library would warn in the host's log. */
  private static final List<Dialect> DIALECTS =
      Stream.of(
              Dialects.getDraft202012(),
              Dialects.getDraft201909(),
              Dialects.getDraft7(),
              Dialects.getDraft6(),
              Dialects.getDraft4())
          .map(
              dialect ->
                  Dialect.builder(dialect)
                      .unknownKeywordFactory((keyword, context) -> new AnnotationKeyword(keyword))
                      .build())
          .toList();

  /** The schema cannot say whether the arguments are right. */
  static final class UncheckableException extends Exception {
    UncheckableException(String reason, Throwable cause) {
      super(reason, cause);
    }
  }

  private int steps;
  private int patternSteps;

  private ArgumentCheck() {}

  /** What is wrong with the arguments, each problem with the path of its field. */
  static List<String> problems(JsonNode schema, JsonNode arguments) throws UncheckableException {
    try {
      return new ArgumentCheck()
          .errors(schema, arguments).stream()
              .map(ArgumentCheck::describe)
              .distinct()
              .limit(MAX_PROBLEMS)
              .toList();
    } catch (StackOverflowError e) {
      throw new UncheckableException("the schema leads too deep", e);
    } catch (RuntimeException e) {
      throw new UncheckableException(Text.excerpt(Text.of(e), MAX_PROBLEM_CHARACTERS), e);
    }
  }

  private List<Error> errors(JsonNode definition, JsonNode arguments) {
    SchemaRegistryConfig config =
        SchemaRegistryConfig.builder()
            .locale(Locale.ENGLISH)
            .pathType(PathType.JSON_PATH)
            .formatAssertionsEnabled(false)
            .preloadSchema(false)
            .regularExpressionFactory(this::counting)
            .build();
    Schema schema =
        SchemaRegistry.builder()
            // MCP's default, for a schema that names no dialect.
            .defaultDialectId(Dialects.getDraft202012().getId())
            .dialectRegistry(new DefaultDialectRegistry(DIALECTS))
            .schemaLoader(loader -> loader.block(address -> true))
            .schemaRegistryConfig(config)
            .build()
            .getSchema(definition);
    ExecutionContext counted =
        new ExecutionContext(schema.createExecutionContext().getExecutionConfig()) {
          @Override
          public void evaluationPathAddLast(String keyword) {
            requireWithin(++steps, MAX_STEPS);
            super.evaluationPathAddLast(keyword);
          }
        };
    schema.validate(counted, arguments);
    return counted.getErrors();
  }

  private RegularExpression counting(String regex) {
    Pattern pattern = Pattern.compile(regex);
    return text -> pattern.matcher(new CountedText(text)).find();
  }

  private static void requireWithin(int count, int limit) {
    if (count > limit) {
      throw new IllegalStateException("the check takes too many steps");
    }
  }

  private static String describe(Error error) {
    String field = error.getInstanceLocation().toString().replaceFirst("^\\$\\.?", "");
    return Text.shorten(
        field.isEmpty() ? error.getMessage() : field + ": " + error.getMessage(),
        MAX_PROBLEM_CHARACTERS);
  }

  /** The only way to stop a pattern that backtracks without end. */
  private final class CountedText implements CharSequence {
    private final String text;

    CountedText(String text) {
      this.text = text;
    }

    @Override
    public char charAt(int index) {
      requireWithin(++patternSteps, MAX_PATTERN_STEPS);
      return text.charAt(index);
    }

    @Override
    public int length() {
      return text.length();
    }

    @Override
    public CharSequence subSequence(int start, int end) {
      return text.subSequence(start, end);
    }

    @Override
    public String toString() {
      return text;
    }
  }
}
