package dev.pluginhost.base.concurrent;

/** A timer or a subscription. Cancelling it twice, or too late, does nothing. */
@FunctionalInterface
public interface Cancellable {
  Cancellable NONE = () -> {};

  void cancel();
}
