package dev.pluginhost.base.platform;

import com.sun.management.HotSpotDiagnosticMXBean;
import com.sun.management.VMOption;
import dev.pluginhost.base.concurrent.Scheduler;
import dev.pluginhost.base.masking.MaskedLogger;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.concurrent.Executor;
import org.slf4j.Logger;

/**
 * A JVM sizes its heap by the machine, and under load fills hundreds of megabytes with garbage. A
 * jar can bring no options, so the host sets those that may change at run time.
 */
public final class HeapSizing {
  private static final Logger log = MaskedLogger.of(HeapSizing.class);

  /** With less room, collections are so frequent that G1 grows the heap again. */
  private static final int MAX_FREE_PERCENT = 82;

  private static final Duration IDLE_COLLECTION = Duration.ofMinutes(5);

  private static final Duration LOOK_EVERY = Duration.ofSeconds(30);

  /** More than watching files and checking servers leaves between two looks. */
  private static final long IDLE_GARBAGE_BYTES = 8 << 20;

  /** To ask the JVM about such a heap would take more memory than it could give back. */
  private static final long SMALL_HEAP_BYTES = 32 << 20;

  private HeapSizing() {}

  /** The serial collector shrinks a heap only in a full collection, which an idle JVM never has. */
  public static void shrinkWhenIdle(Scheduler scheduler, Executor executor) {
    look(scheduler, executor, Runtime.getRuntime().totalMemory(), 0);
  }

  private static void look(Scheduler scheduler, Executor executor, long fitted, long usedBefore) {
    Runtime jvm = Runtime.getRuntime();
    long used = jvm.totalMemory() - jvm.freeMemory();
    boolean shrinks =
        jvm.totalMemory() > fitted * 3 / 2 && Math.abs(used - usedBefore) < IDLE_GARBAGE_BYTES;
    if (shrinks) {
      System.gc();
    }
    long size = shrinks ? jvm.totalMemory() : Math.min(fitted, jvm.totalMemory());
    scheduler.schedule(
        LOOK_EVERY, () -> executor.execute(() -> look(scheduler, executor, size, used)));
  }

  /** Shrinks the heap to fit the host, unless somebody has chosen its size or its collector. */
  public static void fit() {
    if (Runtime.getRuntime().totalMemory() < SMALL_HEAP_BYTES) {
      return;
    }
    try {
      HotSpotDiagnosticMXBean vm =
          ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
      if (vm != null
          && vm.getVMOption("UseG1GC").getValue().equals("true")
          && vm.getVMOption("InitialHeapSize").getOrigin() == VMOption.Origin.ERGONOMIC) {
        vm.setVMOption("MaxHeapFreeRatio", Integer.toString(MAX_FREE_PERCENT));
        vm.setVMOption("G1PeriodicGCInterval", Long.toString(IDLE_COLLECTION.toMillis()));
        System.gc();
      }
    } catch (IllegalArgumentException | LinkageError anotherJvm) {
      log.debug("The heap stays as the JVM sized it", anotherJvm);
    }
  }
}
