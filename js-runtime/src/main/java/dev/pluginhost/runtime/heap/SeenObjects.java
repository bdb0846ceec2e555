package dev.pluginhost.runtime.heap;

import org.jspecify.annotations.Nullable;

/**
 * A set by identity, for a heap that is nearly full. Its room is fixed, and an object takes a
 * quarter of what it would in an {@code IdentityHashMap}.
 */
final class SeenObjects {
  private static final int SLOT_BYTES = 4;
  private static final int MOST_SLOTS = 1 << 27;

  private final @Nullable Object[] slots;
  private int room;

  SeenObjects(long bytes) {
    slots = new Object[(int) Math.max(1, Math.min(MOST_SLOTS, bytes / SLOT_BYTES))];
    room = slots.length / 4 * 3;
  }

  boolean isFull() {
    return room == 0;
  }

  /** False if it is there already, or there is no room. */
  boolean add(Object object) {
    int slot = System.identityHashCode(object) % slots.length;
    while (slots[slot] != null && slots[slot] != object) {
      slot = (slot + 1) % slots.length;
    }
    if (slots[slot] != null || isFull()) {
      return false;
    }
    slots[slot] = object;
    room--;
    return true;
  }
}
