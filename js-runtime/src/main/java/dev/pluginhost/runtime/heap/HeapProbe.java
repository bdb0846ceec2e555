package dev.pluginhost.runtime.heap;

import com.oracle.truffle.api.ThreadLocalAction;
import com.oracle.truffle.js.lang.JavaScriptLanguage;
import com.oracle.truffle.js.runtime.JSRealm;
import dev.pluginhost.runtime.Realm;
import java.util.List;

/** A census's way into one realm. */
public final class HeapProbe {
  private final Realm realm;
  private final JSRealm script;

  /** For the realm's thread only. */
  public HeapProbe(Realm realm) {
    this.realm = realm;
    script = JavaScriptLanguage.getJSRealm(realm.context());
  }

  /** Where all that the realm holds between tasks is reached from. */
  List<Object> roots() {
    return List.of(realm, script);
  }

  boolean isComputing() {
    return !realm.busyFor().isZero();
  }

  void runBetweenTasks(Runnable action) {
    realm.post(action);
  }

  /** Does nothing unless a task is under way. */
  @SuppressWarnings("FutureReturnValueIgnored") // The action tells when it has run.
  void runWithinTask(Runnable action) {
    try {
      script
          .getEnv()
          .submitThreadLocal(
              null,
              new ThreadLocalAction(/* hasSideEffects= */ false, /* synchronous= */ false) {
                @Override
                protected void perform(Access access) {
                  action.run();
                }
              });
    } catch (IllegalStateException closed) {
      // It runs no more tasks.
    }
  }
}
