package dev.pluginhost.testing;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.junit.jupiter.api.condition.DisabledIfEnvironmentVariable;

/** For a test of something that Windows has and Wine lacks. The value says what. */
@Retention(RetentionPolicy.RUNTIME)
@DisabledIfEnvironmentVariable(named = "WINEPREFIX", matches = ".+")
public @interface NotUnderWine {
  String value();
}
