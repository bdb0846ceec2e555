package dev.pluginhost.runtime;

/** Hears what a process would show to the outside. Called on the realm's thread. */
public interface RealmListener {
  /** The two output streams of a process. */
  enum Stream {
    STDOUT,
    STDERR
  }

  /** Text from {@code console}, {@code process.stdout} or a child that inherits them. */
  void output(Stream stream, String text);

  /** The script called {@code process.exit}. The realm closes itself. */
  void exited(int code);

  /** A callback threw and no {@code uncaughtException} handler exists. The realm lives on. */
  void uncaught(ScriptError error);

  /** A promise was rejected and nothing handles it. The realm lives on. */
  void unhandledRejection(ScriptError error);

  /** The script used something that this runtime lacks, whether or not it catches the error. */
  void unsupported(String feature);

  /** The script is loading native code, and will get a stand-in. This may block it. */
  default void nativeCode(String name) {}

  /** The script is about to listen on a fixed port, or on a path. This may block it. */
  default void listening(String address) {}
}
