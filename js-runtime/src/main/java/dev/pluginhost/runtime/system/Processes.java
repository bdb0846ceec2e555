package dev.pluginhost.runtime.system;

import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * The questions of {@link ProcessHandle} that can fail by bad timing. On macOS older JDKs throw a
 * bare {@link RuntimeException} if processes start while they are listed (JDK-8339487), or if one
 * is starting or ending while it is described (JDK-8276651).
 */
public final class Processes {
  private static final int ATTEMPTS = 50;
  private static final Duration PAUSE = Duration.ofMillis(10);

  private Processes() {}

  public static Stream<ProcessHandle> descendants(ProcessHandle process) {
    return retrying(process::descendants);
  }

  public static ProcessHandle.Info info(ProcessHandle process) {
    return retrying(process::info);
  }

  private static <T> T retrying(Supplier<T> question) {
    for (int attempt = 1; attempt < ATTEMPTS; attempt++) {
      try {
        return question.get();
      } catch (RuntimeException badTiming) {
        Uninterruptibles.sleepUninterruptibly(PAUSE);
      }
    }
    return question.get();
  }
}
