package dev.pluginhost.protocol.call;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.concurrent.Futures;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;

/** Carries what a call's stages share, its id and its deadline, from each to the next. */
public final class TrackedCaller implements Caller {
  private static final String PREFIX =
      "call_" + Long.toHexString(ThreadLocalRandom.current().nextLong()) + "_";
  private static final AtomicLong CALLS = new AtomicLong();

  private final Caller caller;
  private final Deadline deadline;
  private final Backchannel backchannel;
  private final String callId;

  public TrackedCaller(Caller caller, Deadline deadline) {
    this(caller, deadline, nextId());
  }

  /** For a call that an agent makes itself, and has an id for. */
  public TrackedCaller(Caller caller, Deadline deadline, String callId) {
    this(caller, deadline, callId, caller.backchannel());
  }

  private TrackedCaller(Caller caller, Deadline deadline, String callId, Backchannel backchannel) {
    this.caller = caller;
    this.deadline = deadline;
    this.callId = callId;
    this.backchannel = backchannel;
  }

  private static String nextId() {
    return PREFIX + CALLS.incrementAndGet();
  }

  /** For a call to one of several servers, whose questions then say which. */
  public static TrackedCaller naming(String server, Caller caller, Deadline deadline) {
    return new TrackedCaller(
        caller, deadline, nextId(), new NamingBackchannel(caller.backchannel(), server));
  }

  /** {@code caller} itself if an earlier stage has begun to track the call. */
  public static TrackedCaller of(Caller caller, Supplier<Deadline> otherwise) {
    return caller instanceof TrackedCaller tracked
        ? tracked
        : new TrackedCaller(caller, otherwise.get());
  }

  public String callId() {
    return callId;
  }

  @Override
  public Optional<Deadline> deadline() {
    return Optional.of(deadline);
  }

  @Override
  public String sessionId() {
    return caller.sessionId();
  }

  @Override
  public String conversationId() {
    return caller.conversationId();
  }

  @Override
  public void progress(ObjectNode params) {
    caller.progress(params);
  }

  @Override
  public void onBlocked() {
    caller.onBlocked();
  }

  @Override
  public Backchannel backchannel() {
    return backchannel;
  }

  @Override
  public boolean canElicit() {
    return caller.canElicit();
  }

  @Override
  public CompletableFuture<Reply> elicit(ObjectNode params) {
    return caller.elicit(params);
  }

  /**
   * The answer must come within the deadline, but what the person took is not the tool's to pay.
   */
  @Override
  public CompletableFuture<Boolean> confirm(String question) {
    Duration asked = deadline.age();
    return Futures.map(
        caller.confirm(question),
        granted -> {
          deadline.giveBackSince(asked);
          return granted;
        });
  }
}
