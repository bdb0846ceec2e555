package dev.pluginhost.serve.http;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Proxy;
import java.util.List;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;
import org.junit.jupiter.api.Test;

class BacklogTest {
  private final Backlog backlog = new Backlog(100);

  @Test
  void oneAnswerPastTheLimitIsNotGivenUpForAnothersKeepAlive() {
    assertThat(backlog.hold(outflow(), List.of(new byte[150]))).isEmpty();

    assertThat(backlog.hold(outflow(), List.of(new byte[3]))).isEmpty();
  }

  private Outflow outflow() {
    return new Outflow((Response) inert(Response.class), Callback.NOOP, backlog);
  }

  /** One of Jetty's interfaces, whose getters give more of the same. */
  private static Object inert(Class<?> type) {
    return Proxy.newProxyInstance(
        type.getClassLoader(),
        new Class<?>[] {type},
        (self, method, arguments) -> inert(method.getReturnType()));
  }
}
