package dev.pluginhost.runtime.heap;

import java.lang.reflect.Field;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Adds up the objects that can be reached from one realm's roots, a few at a time. */
final class Walk {
  private static final int OBJECTS_PER_STEP = 1000;

  private final SeenObjects seen;
  private final Deque<Object> unexplored = new ArrayDeque<>();
  private long bytes;

  /**
   * @param seen shared by the walks of one census, so that nothing is counted twice
   */
  Walk(List<Object> roots, SeenObjects seen) {
    this.seen = seen;
    roots.forEach(this::count);
  }

  /** What the realm holds at least. */
  long bytes() {
    return bytes;
  }

  boolean isDone() {
    return unexplored.isEmpty() || seen.isFull();
  }

  void step() {
    for (int i = 0; i < OBJECTS_PER_STEP && !isDone(); i++) {
      Object object = unexplored.pop();
      if (object instanceof Object[] elements) {
        for (Object element : elements) {
          count(element);
        }
      } else {
        for (Field field : Layout.of(object).references()) {
          count(read(field, object));
        }
      }
    }
  }

  private void count(@Nullable Object object) {
    if (object == null) {
      return;
    }
    Layout layout = Layout.of(object);
    if (!layout.shared() && seen.add(object)) {
      bytes += layout.bytesOf(object);
      if (object instanceof Object[] || !layout.references().isEmpty()) {
        unexplored.push(object);
      }
    }
  }

  private static @Nullable Object read(Field field, Object object) {
    try {
      return field.get(object);
    } catch (IllegalAccessException e) {
      throw new LinkageError("A layout lists only the fields that can be read", e);
    }
  }
}
