package dev.pluginhost.runtime;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.pluginhost.runtime.binding.Resources;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.graalvm.polyglot.Context;
import org.graalvm.polyglot.PolyglotException;
import org.graalvm.polyglot.Value;
import org.graalvm.polyglot.proxy.ProxyExecutable;
import org.jspecify.annotations.Nullable;

/**
 * What a script sees as its process: one context on one thread, with an event loop, a working
 * directory and an environment of its own.
 */
public final class Realm implements AutoCloseable {
  private final JsEngine engine;
  private final RealmOptions options;
  private final EventLoop loop;
  private final Resources resources;
  private final Set<CompletableFuture<?>> pending = ConcurrentHashMap.newKeySet();
  private final AtomicBoolean closing = new AtomicBoolean();
  private final CompletableFuture<Void> closed = new CompletableFuture<>();
  private volatile @Nullable Context context;
  private volatile @Nullable Bridge bridge;
  private volatile @Nullable Throwable bootFailure;
  private boolean ticksQueued;

  Realm(JsEngine engine, RealmOptions options) {
    this.engine = engine;
    this.options = options;
    loop = new EventLoop(options.name(), this::runTask);
    resources = new Resources(options.name());
  }

  void start() {
    loop.post(this::boot);
    loop.thread().start();
  }

  /** Queues a task from any thread. What it throws is reported as uncaught. */
  public void post(Runnable task) {
    loop.post(task);
  }

  /** Queues a task from any thread. A script's exception fails the future as a ScriptError. */
  public <T> CompletableFuture<T> submit(Callable<T> task) {
    return enqueue(result -> result.complete(task.call()));
  }

  /** As {@link #submit}, then awaits the value, which only the realm's thread may use. */
  public CompletableFuture<Value> call(Callable<Value> task) {
    return call(task, Function.identity());
  }

  /** As {@link #submit}, then awaits the value and reads it on the realm's thread. */
  public <T> CompletableFuture<T> call(Callable<Value> task, Function<Value, T> reader) {
    return enqueue(
        result -> {
          ProxyExecutable fulfilled = arguments -> result.complete(reader.apply(arguments[0]));
          ProxyExecutable rejected =
              arguments -> result.completeExceptionally(describe(arguments[0]));
          ProxyExecutable start =
              arguments -> {
                try {
                  return task.call();
                } catch (PolyglotException e) {
                  throw e;
                } catch (Exception e) {
                  return result.completeExceptionally(e);
                }
              };
          // Started from inside the script, so that a rejection is handled before it is noticed.
          bridge().hook("observe", start, fulfilled, rejected);
        });
  }

  /** Completes when nothing is left that would keep a Node process running. */
  public CompletableFuture<Void> idle() {
    return enqueue(result -> loop.whenIdle(() -> result.complete(null)));
  }

  /** How long the current task has run, less its waits for child processes; zero between tasks. */
  public Duration busyFor() {
    return loop.busyFor();
  }

  public Thread thread() {
    return loop.thread();
  }

  /** Cancels the script and ends its child processes and sockets. Does not wait for any of it. */
  @Override
  public void close() {
    if (closing.getAndSet(true)) {
      return;
    }
    loop.stop();
    pending.forEach(this::failAsClosed);
    // Some computations cannot be cancelled, so nothing waits for that thread.
    startDaemon("cancel", this::cancelScript);
    startDaemon(
        "release",
        () -> {
          resources.close();
          closed.complete(null);
        });
  }

  /** Completes once the realm is closed and all that it opened has been ended. */
  public CompletableFuture<Void> closed() {
    return closed.copy();
  }

  /** For the realm's thread only, as are the methods below. */
  public Context context() {
    return requireNonNull(context, "The realm has not booted");
  }

  /** The exports of a built-in module; the same object each time. */
  public Value builtin(String specifier) {
    return bridge().hook("builtin", specifier);
  }

  /** A function that reports the feature as unsupported, and throws, when it is called. */
  public Value unsupported(String feature) {
    return bridge().hook("unsupported", feature);
  }

  /** Tells the embedder that a script is loading native code. */
  public void nativeCode(String name) {
    options.listener().nativeCode(name);
  }

  /** Converts bytes, lists, maps, records, futures and bindings to their script counterparts. */
  public Value toScript(@Nullable Object value) {
    return context().asValue(bridge().toScript(value));
  }

  void requestTicks() {
    ticksQueued = true;
  }

  ScriptError describe(Value thrown) {
    Value parts = bridge().hook("describe", thrown);
    return new ScriptError(
        parts.getMember("name").asString(),
        parts.getMember("message").asString(),
        parts.getMember("stack").asString());
  }

  private Bridge bridge() {
    Bridge current = bridge;
    if (current == null) {
      throw new RealmClosedException(options.name(), bootFailure);
    }
    return current;
  }

  private void boot() {
    try {
      Context created = engine.newContext(options.modules().fileSystem(this));
      context = created;
      if (closing.get()) {
        created.close();
        return;
      }
      Value bootstrap = created.eval(engine.sources().module("bootstrap.js"));
      Bridge opened = new Bridge(bootstrap, created, loop, resources);
      bridge = opened;
      opened.hook(
          "boot", opened.toScript(new RealmBinding(this, options, engine, loop, resources)));
    } catch (RuntimeException | Error e) {
      bootFailure = e;
      close();
    }
  }

  private interface Work<T> {
    void start(CompletableFuture<T> result) throws Exception;
  }

  @SuppressWarnings("CollectionUndefinedEquality") // Futures are told apart by identity.
  private <T> CompletableFuture<T> enqueue(Work<T> work) {
    CompletableFuture<T> result = new CompletableFuture<>();
    pending.add(result);
    var unused = result.whenComplete((value, failure) -> pending.remove(result));
    if (closing.get()) {
      failAsClosed(result);
    }
    loop.post(
        () -> {
          try {
            work.start(result);
          } catch (PolyglotException e) {
            result.completeExceptionally(describe(e));
          } catch (Exception | Error e) {
            result.completeExceptionally(e);
          }
        });
    return result;
  }

  private void runTask(Runnable task) {
    runReportingFailure(task);
    // GraalJS runs microtasks as control returns to Java. They may have queued more ticks.
    while (ticksQueued && !closing.get()) {
      ticksQueued = false;
      runReportingFailure(() -> bridge().hook("runTicks"));
    }
  }

  private void runReportingFailure(Runnable task) {
    try {
      task.run();
    } catch (RuntimeException | Error e) {
      if (!closing.get()) {
        options.listener().uncaught(describe(e));
      }
    }
  }

  private ScriptError describe(Throwable failure) {
    if (failure instanceof PolyglotException thrown && !closing.get()) {
      try {
        Value guest = thrown.getGuestObject();
        if (guest != null && !thrown.isSyntaxError()) {
          return describe(guest);
        }
      } catch (RuntimeException ignored) {
        // The context is past running code, so the Java exception is all there is to tell.
      }
    }
    String text = requireNonNullElse(failure.getMessage(), failure.toString());
    return new ScriptError(nameOf(failure), text, text);
  }

  private static String nameOf(Throwable failure) {
    if (failure instanceof PolyglotException thrown) {
      if (thrown.isResourceExhausted() || thrown.isInternalError() || thrown.isHostException()) {
        return ScriptError.INTERNAL;
      }
      return thrown.isSyntaxError() ? "SyntaxError" : "Error";
    }
    return failure instanceof Error ? ScriptError.INTERNAL : "Error";
  }

  private void failAsClosed(CompletableFuture<?> future) {
    future.completeExceptionally(new RealmClosedException(options.name(), bootFailure));
  }

  private void cancelScript() {
    Context running = context;
    try {
      if (running != null) {
        running.close(true);
      }
    } catch (PolyglotException | IllegalStateException ignored) {
      // That is how a cancelled context reports its end.
    }
    // An embedder that keeps the closed realm must not keep the script's heap with it.
    bridge = null;
  }

  private void startDaemon(String purpose, Runnable action) {
    Thread thread = new Thread(action, "js-" + options.name() + "-" + purpose);
    thread.setDaemon(true);
    thread.start();
  }
}
