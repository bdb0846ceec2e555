package dev.pluginhost.runtime.binding;

import static dev.pluginhost.runtime.binding.Exposed.Mode.ASYNC;
import static dev.pluginhost.runtime.binding.Exposed.Mode.WAITING;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.pluginhost.runtime.system.Processes;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A process that a script started. */
final class Child implements Binding {
  private static final Duration GRACE = Duration.ofSeconds(1);
  private static final Duration LAST_OUTPUT = Duration.ofMillis(500);

  /** The failure is null, or the code of the limit that the child went past. */
  @SuppressWarnings("ArrayRecordComponent") // It is only copied into the script.
  record Outcome(int status, byte[] stdout, byte[] stderr, @Nullable String failure) {}

  private final Process process;
  private final Resources resources;
  private final CompletableFuture<Process> exit;

  /** By descriptor. */
  private final Map<Integer, InheritedOutput> inherited = new ConcurrentHashMap<>();

  Child(Process process, Resources resources) {
    this.process = process;
    this.resources = resources;
    // Asked after the end, the JDK looks for the id in /proc, which in a container may be
    // another's.
    CompletableFuture<Process> reported = process.onExit();
    exit = process.isAlive() ? reported : CompletableFuture.completedFuture(process);
  }

  void inherit(int descriptor) {
    inherited.put(descriptor, new InheritedOutput(pipe(descriptor), resources.executor()));
  }

  void endWithRealm() {
    AutoCloseable ending = resources.add(this::endTree);
    var unused = exit.thenRun(() -> resources.forget(ending));
  }

  @Exposed
  long pid() {
    return process.pid();
  }

  @Exposed(ASYNC)
  byte @Nullable [] read(int descriptor) throws IOException, InterruptedException {
    InheritedOutput output = inherited.get(descriptor);
    return output == null ? Bytes.readChunk(pipe(descriptor)) : output.read();
  }

  @Exposed(ASYNC)
  void write(byte[] bytes) throws IOException {
    process.getOutputStream().write(bytes);
    process.getOutputStream().flush();
  }

  @Exposed(ASYNC)
  void closePipe(int descriptor) {
    try {
      (descriptor == 0 ? process.getOutputStream() : pipe(descriptor)).close();
    } catch (IOException ignored) {
      // The child has closed its end first.
    }
  }

  /** The exit status; 128 plus the signal's number if a signal ended it. */
  @Exposed
  CompletableFuture<Integer> exited() {
    return exit.thenApply(Process::exitValue);
  }

  /**
   * Completes a moment after the exit, when the child's own output has arrived. Inherited output is
   * not awaited beyond that, since a daemon may hold it open.
   */
  @Exposed
  CompletableFuture<Void> outputDue() {
    return exit.thenRunAsync(
        () -> {}, CompletableFuture.delayedExecutor(LAST_OUTPUT.toMillis(), MILLISECONDS));
  }

  @Exposed
  boolean signal(int signal) throws IOException, InterruptedException {
    return process.isAlive() && ProcessBinding.send(process.toHandle(), signal);
  }

  /** Feeds the child and collects its output until it has ended. A timeout of 0 is none. */
  @Exposed(WAITING)
  Outcome communicate(byte[] input, long timeoutMillis, long maxBytes, int signal)
      throws IOException, InterruptedException, ExecutionException {
    CompletableFuture<@Nullable String> failure = new CompletableFuture<>();
    ByteArrayOutputStream stdout = new ByteArrayOutputStream();
    ByteArrayOutputStream stderr = new ByteArrayOutputStream();
    resources.executor().execute(() -> feed(input));
    var unused =
        CompletableFuture.allOf(
                collect(1, stdout, maxBytes, failure), collect(2, stderr, maxBytes, failure), exit)
            .thenRun(() -> failure.complete(null));
    if (timeoutMillis > 0) {
      failure.completeOnTimeout("ETIMEDOUT", timeoutMillis, MILLISECONDS);
    }
    try {
      if (failure.get() != null) {
        signal(signal);
      }
      return new Outcome(
          process.waitFor(), collected(1, stdout), collected(2, stderr), failure.get());
    } catch (InterruptedException e) {
      endTree();
      throw e;
    }
  }

  private void feed(byte[] input) {
    try (OutputStream stdin = process.getOutputStream()) {
      stdin.write(input);
    } catch (IOException ignored) {
      // A child need not read its input.
    }
  }

  private CompletableFuture<Void> collect(
      int descriptor,
      ByteArrayOutputStream sink,
      long maxBytes,
      CompletableFuture<@Nullable String> failure) {
    InheritedOutput output = inherited.get(descriptor);
    if (output != null) {
      return output.ended().runAfterEither(outputDue(), () -> {});
    }
    return CompletableFuture.runAsync(
        () -> {
          try (InputStream in = pipe(descriptor)) {
            for (byte[] chunk = Bytes.readChunk(in); chunk != null; chunk = Bytes.readChunk(in)) {
              sink.writeBytes(chunk);
              if (sink.size() > maxBytes) {
                failure.complete("ENOBUFS");
                return;
              }
            }
          } catch (IOException e) {
            failure.complete("EIO");
          }
        },
        resources.executor());
  }

  private byte[] collected(int descriptor, ByteArrayOutputStream sink) {
    InheritedOutput output = inherited.get(descriptor);
    return output == null ? sink.toByteArray() : output.take();
  }

  private InputStream pipe(int descriptor) {
    return descriptor == 1 ? process.getInputStream() : process.getErrorStream();
  }

  /**
   * None if the system's list does not show the child as ours: its ids are then not ours either.
   */
  private Stream<ProcessHandle> descendants() {
    long own = ProcessHandle.current().pid();
    boolean listed = process.toHandle().parent().filter(it -> it.pid() == own).isPresent();
    return listed ? Processes.descendants(process.toHandle()) : Stream.empty();
  }

  private void endTree() throws InterruptedException {
    // Listed first, because the children of a process that has ended cannot be found.
    List<ProcessHandle> tree = Stream.concat(Stream.of(process.toHandle()), descendants()).toList();
    tree.forEach(ProcessHandle::destroy);
    try {
      process.waitFor(GRACE.toMillis(), MILLISECONDS);
    } finally {
      tree.forEach(ProcessHandle::destroyForcibly);
    }
  }
}
