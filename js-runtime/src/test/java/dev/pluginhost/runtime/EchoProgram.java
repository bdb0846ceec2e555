package dev.pluginhost.runtime;

import java.io.IOException;

/** Prints its arguments. With none, it prints its process id and copies its input. */
final class EchoProgram {
  private EchoProgram() {}

  public static void main(String[] args) throws IOException {
    for (String argument : args) {
      System.out.print("[" + argument + "]");
    }
    if (args.length == 0) {
      System.out.print(ProcessHandle.current().pid() + " ");
      System.out.flush();
      System.in.transferTo(System.out);
    }
    System.out.flush();
  }
}
