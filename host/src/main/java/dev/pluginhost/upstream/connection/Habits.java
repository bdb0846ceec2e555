package dev.pluginhost.upstream.connection;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.pluginhost.protocol.call.Reply;
import dev.pluginhost.protocol.message.ListKind;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * What a server's failures have shown that it cannot bear. A server fails for many reasons, so
 * nothing is concluded about a message that it has once answered.
 */
final class Habits {
  /** What the host asks by itself, and can do without. */
  private static final Set<String> DISPENSABLE =
      Set.of("ping", ListKind.PROMPTS.method, ListKind.RESOURCES.method, ListKind.TEMPLATES.method);

  /** One loss may be chance. */
  private static final int LOSSES_TO_CONCLUDE = 2;

  private static final Pattern BLAMES_CAPABILITY =
      Pattern.compile("(?i)elicitation|sampling|[\"'`]roots[\"'`]");

  private static final Pattern BLAMES_META =
      Pattern.compile(
          "(?is)^(?=.*\\b(_meta|progressToken)\\b).*?(unknown|unrecognized|unexpected|extra|additional|not allowed)");

  private final Set<String> answered = new HashSet<>();
  private final Multiset<String> losses = HashMultiset.create();
  private Greeting greeting = Greeting.FULL;
  private boolean tookFullGreeting;
  private volatile boolean tookMeta;
  private volatile boolean refusesMeta;

  /** The one to open the next connection with. */
  synchronized Greeting greeting() {
    return greeting;
  }

  synchronized void onGreeted(Greeting taken) {
    tookFullGreeting |= taken == Greeting.FULL;
  }

  /**
   * The server got the greeting, and died or kept silent. Unless its output blames a capability,
   * the cause may be any other, so the attempts take turns with the two that cost least.
   */
  synchronized void onIgnored(Greeting ignored, List<String> output) {
    if (tookFullGreeting) {
      return;
    }
    boolean blamed = output.stream().anyMatch(BLAMES_CAPABILITY.asPredicate());
    greeting =
        ignored == Greeting.FULL || blamed
            ? ignored.plainer().orElse(Greeting.FULL)
            : Greeting.FULL;
  }

  void onAnswered(String method) {
    if (DISPENSABLE.contains(method)) {
      synchronized (this) {
        answered.add(method);
      }
    }
  }

  /** Returns whether this reply to a call is the one that shows {@link #refusesMeta}. */
  boolean onReplyToMeta(Reply reply) {
    if (tookMeta || refusesMeta) {
      return false;
    }
    if (reply instanceof Reply.Fault fault) {
      refusesMeta = BLAMES_META.matcher(fault.message()).find();
    } else {
      tookMeta = true;
    }
    return refusesMeta;
  }

  /** Whether requests must go without {@code _meta}, and so without a token for progress. */
  boolean refusesMeta() {
    return refusesMeta;
  }

  /**
   * A connection was lost while this was its oldest open request. Returns whether the method is
   * avoided from now on.
   */
  synchronized boolean onLostDuring(String method) {
    return DISPENSABLE.contains(method) && losses.add(method) && avoids(method);
  }

  synchronized boolean avoids(String method) {
    return losses.count(method) >= LOSSES_TO_CONCLUDE && !answered.contains(method);
  }
}
