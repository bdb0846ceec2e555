package dev.pluginhost.runtime;

import dev.pluginhost.runtime.binding.Bytes;
import dev.pluginhost.runtime.binding.SystemError;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.graalvm.polyglot.Value;
import org.jspecify.annotations.Nullable;

/** Copies a script's arguments into the parameter types of an exposed method. */
final class Arguments {
  private Arguments() {}

  static Object[] convert(Method method, Value[] given) throws SystemError {
    Class<?>[] types = method.getParameterTypes();
    Object[] converted = new Object[types.length];
    for (int i = 0; i < types.length; i++) {
      Value value = i < given.length ? given[i] : Value.asValue(null);
      try {
        converted[i] = convert(value, types[i]);
      } catch (ClassCastException | NullPointerException | UnsupportedOperationException e) {
        throw new SystemError(
            "ERR_INVALID_ARG_TYPE",
            "Argument " + (i + 1) + " of " + method.getName() + " has the wrong type");
      }
    }
    return converted;
  }

  private static @Nullable Object convert(Value value, Class<?> type) {
    if (type == Value.class) {
      return value;
    }
    if (type == boolean.class) {
      return value.isBoolean() && value.asBoolean();
    }
    if (type.isPrimitive()) {
      return value.as(type);
    }
    if (value.isNull()) {
      return null;
    }
    if (type == byte[].class) {
      return Bytes.of(value);
    }
    if (type == List.class) {
      List<String> strings = new ArrayList<>();
      for (long i = 0, size = value.getArraySize(); i < size; i++) {
        strings.add(value.getArrayElement(i).asString());
      }
      return strings;
    }
    if (type == Map.class) {
      Map<String, String> strings = new LinkedHashMap<>();
      value.getMemberKeys().forEach(key -> strings.put(key, value.getMember(key).asString()));
      return strings;
    }
    return value.asString();
  }
}
