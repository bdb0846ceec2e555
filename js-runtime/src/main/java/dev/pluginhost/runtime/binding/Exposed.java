package dev.pluginhost.runtime.binding;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Makes a method of a {@link Binding} callable from a script. Its parameters are primitives,
 * strings, {@code byte[]}, lists or maps of strings, or polyglot values. What it throws reaches the
 * script as an error with the code that {@link SystemError} gives it.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface Exposed {
  Mode value() default Mode.DIRECT;

  /** Where the method runs. */
  enum Mode {
    /** On the realm's thread. */
    DIRECT,
    /** On the realm's thread, which does not count as busy meanwhile. */
    WAITING,
    /** On another thread. The script gets a promise. */
    ASYNC
  }
}
