package dev.pluginhost.runtime;

import static java.util.Objects.requireNonNull;

import dev.pluginhost.runtime.binding.Binding;
import dev.pluginhost.runtime.binding.Exposed;
import dev.pluginhost.runtime.binding.Resources;
import dev.pluginhost.runtime.binding.SystemError;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.graalvm.polyglot.Context;
import org.graalvm.polyglot.PolyglotException;
import org.graalvm.polyglot.Value;
import org.graalvm.polyglot.proxy.ProxyArray;
import org.graalvm.polyglot.proxy.ProxyExecutable;
import org.graalvm.polyglot.proxy.ProxyObject;
import org.jspecify.annotations.Nullable;

/**
 * Carries calls, values and failures between Java and a realm's scripts. Everything is copied or
 * put behind a proxy, so a script never holds a Java object. For the realm's thread only.
 */
final class Bridge {
  private static final ClassValue<Map<String, Method>> EXPOSED =
      new ClassValue<>() {
        @Override
        protected Map<String, Method> computeValue(Class<?> type) {
          Map<String, Method> methods = new HashMap<>();
          for (Method method : type.getDeclaredMethods()) {
            if (method.isAnnotationPresent(Exposed.class)) {
              method.setAccessible(true);
              methods.put(method.getName(), method);
            }
          }
          return Map.copyOf(methods);
        }
      };

  private final Value hooks;

  /** Java's null would arrive as a foreign value, which only resembles this one. */
  private final Value scriptNull;

  private final EventLoop loop;
  private final Resources resources;

  Bridge(Value bootstrap, Context context, EventLoop loop, Resources resources) {
    this.loop = loop;
    this.resources = resources;
    hooks = context.getBindings("js").getMember("Object").newInstance();
    bootstrap.execute(null, hooks);
    scriptNull = hook("nothing");
  }

  /** Calls one of the exports of {@code bootstrap.js}. */
  Value hook(String name, @Nullable Object... arguments) {
    return hooks.invokeMember(name, arguments);
  }

  Object toScript(@Nullable Object value) {
    if (value == null) {
      return scriptNull;
    }
    if (value instanceof byte[] bytes) {
      return hook("bytes", ByteBuffer.wrap(bytes));
    }
    if (value instanceof List<?> list) {
      return hook("array", ProxyArray.fromArray(list.stream().map(this::toScript).toArray()));
    }
    if (value instanceof Map<?, ?> map) {
      List<@Nullable Object> flat = new ArrayList<>();
      map.forEach((key, member) -> Collections.addAll(flat, key, toScript(member)));
      return hook("object", ProxyArray.fromArray(flat.toArray()));
    }
    if (value instanceof Binding binding) {
      return new BindingProxy(binding);
    }
    if (value instanceof Record fields) {
      return toScript(components(fields));
    }
    return value instanceof CompletableFuture<?> future ? promise(future) : value;
  }

  private static Map<String, @Nullable Object> components(Record fields) {
    Map<String, @Nullable Object> members = new LinkedHashMap<>();
    for (RecordComponent component : fields.getClass().getRecordComponents()) {
      Method accessor = component.getAccessor();
      accessor.setAccessible(true);
      members.put(component.getName(), invoke(accessor, fields));
    }
    return members;
  }

  private Value promise(CompletableFuture<?> future) {
    Value deferred = hook("deferred");
    var unused =
        future.whenComplete((value, failure) -> loop.post(() -> settle(deferred, value, failure)));
    return deferred.getMember("promise");
  }

  private void settle(Value deferred, @Nullable Object value, @Nullable Throwable failure) {
    if (failure == null) {
      deferred.invokeMember("resolve", toScript(value));
    } else {
      deferred.invokeMember("reject", scriptError(failure));
    }
  }

  private Value scriptError(Throwable failure) {
    SystemError error = SystemError.from(failure);
    return hook("error", error.code(), error.getMessage());
  }

  private Object call(Binding target, Method method, Value[] given) {
    try {
      Object[] arguments = Arguments.convert(method, given);
      return toScript(
          switch (method.getAnnotation(Exposed.class).value()) {
            case DIRECT -> invoke(method, target, arguments);
            case WAITING -> loop.waitFor(() -> invoke(method, target, arguments));
            case ASYNC ->
                CompletableFuture.supplyAsync(
                    () -> invoke(method, target, arguments), resources.executor());
          });
    } catch (Exception e) {
      if (e instanceof CompletionException && e.getCause() instanceof PolyglotException thrown) {
        throw thrown;
      }
      return hook("raise", scriptError(e));
    }
  }

  private static @Nullable Object invoke(Method method, Object target, Object... arguments) {
    try {
      return method.invoke(target, arguments);
    } catch (InvocationTargetException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw new CompletionException(e.getCause());
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
  }

  private final class BindingProxy implements ProxyObject {
    private final Binding target;
    private final Map<String, Method> methods;

    BindingProxy(Binding target) {
      this.target = target;
      methods = EXPOSED.get(target.getClass());
    }

    @Override
    public Object getMember(String name) {
      Method method = requireNonNull(methods.get(name));
      return (ProxyExecutable) arguments -> call(target, method, arguments);
    }

    @Override
    public Object getMemberKeys() {
      return ProxyArray.fromArray(methods.keySet().toArray());
    }

    @Override
    public boolean hasMember(String name) {
      return methods.containsKey(name);
    }

    @Override
    public void putMember(String name, Value value) {
      throw new UnsupportedOperationException();
    }
  }
}
