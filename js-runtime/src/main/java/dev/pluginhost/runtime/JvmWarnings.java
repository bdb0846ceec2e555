package dev.pluginhost.runtime;

import java.lang.reflect.Field;

/** Keeps Truffle from printing warnings that a user can do nothing about. */
final class JvmWarnings {
  private static final int FIRST_JDK_TO_WARN_OF_UNSAFE = 24;

  private JvmWarnings() {}

  static void silence() {
    System.getProperties().putIfAbsent("polyglotimpl.AttachLibraryFailureAction", "ignore");
    if (Runtime.version().feature() >= FIRST_JDK_TO_WARN_OF_UNSAFE
        && System.getProperty("sun.misc.unsafe.memory.access") == null) {
      markUnsafeWarningAsShown();
    }
  }

  /** The JDK reads its own switch for this only from the command line. */
  private static void markUnsafeWarningAsShown() {
    try {
      Field shown = Class.forName("sun.misc.Unsafe").getDeclaredField("memoryAccessWarned");
      shown.setAccessible(true);
      shown.setBoolean(null, true);
    } catch (ReflectiveOperationException | RuntimeException ignored) {
      // A JDK without that field prints its warning, and nothing else changes.
    }
  }
}
