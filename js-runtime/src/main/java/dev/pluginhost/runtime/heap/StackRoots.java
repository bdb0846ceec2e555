package dev.pluginhost.runtime.heap;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/**
 * The objects on the calling thread's stack: a script's local variables, and what a built-in such
 * as {@code Array.from} has made so far. The JDK shows them only where {@code java.lang} is open.
 */
final class StackRoots {
  private StackRoots() {}

  /** Nothing, on a JDK that does not show them. A realm then seems to hold less, never more. */
  static List<Object> ofThisThread() {
    List<Object> roots = new ArrayList<>();
    try {
      Class<?> liveFrame = Class.forName("java.lang.LiveStackFrame");
      StackWalker walker = (StackWalker) opened(liveFrame, "getStackWalker").invoke(null);
      List<Method> parts = List.of(opened(liveFrame, "getLocals"), opened(liveFrame, "getStack"));
      for (Object frame : walker.walk(frames -> frames.toList())) {
        for (Method part : parts) {
          Arrays.stream((Object[]) part.invoke(frame)).filter(Objects::nonNull).forEach(roots::add);
        }
      }
      return roots;
    } catch (ReflectiveOperationException hidden) {
      return List.of();
    }
  }

  private static Method opened(Class<?> type, String name) throws NoSuchMethodException {
    Method method = type.getDeclaredMethod(name);
    method.trySetAccessible();
    return method;
  }
}
