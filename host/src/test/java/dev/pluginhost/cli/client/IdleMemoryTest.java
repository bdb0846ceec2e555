package dev.pluginhost.cli.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pluginhost.base.platform.HeapSizing;
import dev.pluginhost.testing.FakeScheduler;
import dev.pluginhost.testing.Jar;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class IdleMemoryTest {
  @Test
  void anInstalledHostGivesBackWhatALargeMessageTook() throws IOException {
    List<String> command = new ArrayList<>(List.of(Jar.JAVA));
    command.addAll(Program.JVM_FLAGS);
    command.add(IdleMemoryTest.class.getName());
    ProcessBuilder jvm = new ProcessBuilder(command);
    jvm.environment().put("CLASSPATH", System.getProperty("java.class.path"));

    String printed = new String(jvm.start().getInputStream().readAllBytes(), UTF_8);

    List<Integer> megabytes = printed.lines().map(Integer::valueOf).toList();
    assertThat(megabytes.get(0)).isGreaterThan(100);
    assertThat(megabytes.get(1)).isLessThan(megabytes.get(0) / 2);
  }

  /** Prints the size of the heap after a large message, and a minute later. */
  public static void main(String[] args) {
    FakeScheduler clock = new FakeScheduler();
    HeapSizing.shrinkWhenIdle(clock, Runnable::run);
    assertThat(Stream.generate(() -> new byte[1 << 20]).limit(100).toList()).hasSize(100);
    System.out.println(Runtime.getRuntime().totalMemory() >> 20);
    clock.advance(Duration.ofMinutes(1));
    System.out.println(Runtime.getRuntime().totalMemory() >> 20);
  }
}
