package dev.pluginhost.runtime;

import static java.util.Objects.requireNonNull;

/** What a script threw, as text that may leave the realm's thread. */
public final class ScriptError extends RuntimeException {
  /** The name of a failure that no script could catch, so that promises may never settle. */
  public static final String INTERNAL = "InternalError";

  private final String name;
  private final String scriptStack;

  public ScriptError(String name, String message, String scriptStack) {
    super(message, null, false, false);
    this.name = name;
    this.scriptStack = scriptStack;
  }

  /** Such as {@code TypeError}. */
  public String name() {
    return name;
  }

  /** The error's {@code stack}, which starts with its name and message. */
  public String scriptStack() {
    return scriptStack;
  }

  @Override
  public String getMessage() {
    return requireNonNull(super.getMessage());
  }

  @Override
  public String toString() {
    return scriptStack;
  }
}
