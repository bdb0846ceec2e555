package dev.pluginhost.runtime.heap;

import com.oracle.truffle.api.CallTarget;
import com.oracle.truffle.api.TruffleLanguage;
import com.oracle.truffle.api.frame.FrameDescriptor;
import com.oracle.truffle.api.nodes.Node;
import com.oracle.truffle.api.object.Shape;
import com.oracle.truffle.api.source.Source;
import com.oracle.truffle.js.runtime.JSContext;
import com.oracle.truffle.js.runtime.builtins.JSFunctionData;
import dev.pluginhost.runtime.JsEngine;
import dev.pluginhost.runtime.RealmListener;
import dev.pluginhost.runtime.modules.Transpiler;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import org.graalvm.polyglot.Context;
import org.graalvm.polyglot.Engine;

/**
 * What the objects of one class weigh, and where they lead. Sizes are those of a 64-bit JVM with
 * compressed references.
 *
 * @param shared whether such an object may belong to several realms, or lead from one to another
 * @param references the fields that can be followed
 */
record Layout(boolean shared, int fixedBytes, int elementBytes, List<Field> references) {
  private static final int HEADER_BYTES = 12;
  private static final int REFERENCE_BYTES = 4;
  private static final Map<Class<?>, Integer> PRIMITIVE_BYTES =
      Map.of(
          boolean.class,
          1,
          byte.class,
          1,
          char.class,
          2,
          short.class,
          2,
          int.class,
          4,
          float.class,
          4,
          long.class,
          8,
          double.class,
          8);

  /** Parsed code is among them, since its caches hold objects of whichever realm ran it last. */
  private static final List<Class<?>> SHARED =
      List.of(
          Class.class,
          ClassLoader.class,
          Module.class,
          Thread.class,
          ThreadGroup.class,
          Executor.class,
          Context.class,
          Engine.class,
          TruffleLanguage.class,
          TruffleLanguage.Env.class,
          CallTarget.class,
          Node.class,
          FrameDescriptor.class,
          Shape.class,
          Source.class,
          JSContext.class,
          JSFunctionData.class,
          JsEngine.class,
          RealmListener.class,
          Transpiler.class,
          HeapCensus.class);

  private static final ClassValue<Layout> LAYOUTS =
      new ClassValue<>() {
        @Override
        protected Layout computeValue(Class<?> type) {
          return read(type);
        }
      };

  static Layout of(Object object) {
    return LAYOUTS.get(object.getClass());
  }

  long bytesOf(Object object) {
    long elements = elementBytes == 0 ? 0 : (long) elementBytes * Array.getLength(object);
    return (fixedBytes + elements + 7) & -8;
  }

  private static Layout read(Class<?> type) {
    if (type.isArray()) {
      return new Layout(
          false, HEADER_BYTES + Integer.BYTES, bytesOfSlot(type.getComponentType()), List.of());
    }
    if (type.getPackageName().equals("com.oracle.truffle.polyglot")
        || SHARED.stream().anyMatch(shared -> shared.isAssignableFrom(type))) {
      return new Layout(true, 0, 0, List.of());
    }
    int bytes = HEADER_BYTES;
    List<Field> references = new ArrayList<>();
    for (Class<?> level = type; level != null; level = level.getSuperclass()) {
      for (Field field : level.getDeclaredFields()) {
        if (!Modifier.isStatic(field.getModifiers())) {
          bytes += bytesOfSlot(field.getType());
          if (!field.getType().isPrimitive() && field.trySetAccessible()) {
            references.add(field);
          }
        }
      }
    }
    return new Layout(false, bytes, 0, List.copyOf(references));
  }

  private static int bytesOfSlot(Class<?> type) {
    return PRIMITIVE_BYTES.getOrDefault(type, REFERENCE_BYTES);
  }
}
