package dev.pluginhost.distribution;

import java.io.IOException;
import java.util.Arrays;
import java.util.Locale;
import java.util.regex.Pattern;

/** A system that gets a package, under the names that npm and the jar's libraries have for it. */
enum Platform {
  LINUX_X64("linux", "x64", "Linux/x86_64|linux-x86_64|linux/amd64"),
  LINUX_ARM64("linux", "arm64", "[Ll]inux/aarch64"),
  DARWIN_X64("darwin", "x64", "Mac/x86_64"),
  DARWIN_ARM64("darwin", "arm64", "(Mac|darwin)/aarch64|macos-arm64"),
  WIN32_X64("win32", "x64", "Windows/x86_64|windows-x86_64|windows/amd64|win32-x86-64"),
  WIN32_ARM64("win32", "arm64", "Windows/aarch64|win32-aarch64");

  private static final Pattern NATIVE_LIBRARY = Pattern.compile("\\.(so|dll|dylib)$");

  private final String os;
  private final String cpu;
  private final Pattern ownLibraries;

  Platform(String os, String cpu, String ownLibraries) {
    this.os = os;
    this.cpu = cpu;
    this.ownLibraries = Pattern.compile(ownLibraries);
  }

  /** By the names in a JDK's {@code release} file. */
  static Platform of(String system, String architecture) throws IOException {
    String name =
        system.toLowerCase(Locale.ROOT).replace("windows", "win32")
            + "-"
            + architecture.replaceAll("x86_64|amd64", "x64").replace("aarch64", "arm64");
    return Arrays.stream(values())
        .filter(platform -> platform.toString().equals(name))
        .findFirst()
        .orElseThrow(
            () -> new IOException("No package is made for " + system + " on " + architecture));
  }

  String os() {
    return os;
  }

  String cpu() {
    return cpu;
  }

  boolean isWindows() {
    return os.equals("win32");
  }

  /** Whether this entry of the jar is native code for some other platform, or its Java side. */
  boolean cannotLoad(String entry) {
    return (NATIVE_LIBRARY.matcher(entry).find() && !ownLibraries.matcher(entry).find())
        || (!isWindows() && entry.startsWith("com/sun/jna/"));
  }

  /** As Node's {@code process.platform} and {@code process.arch} spell it. */
  @Override
  public String toString() {
    return os + "-" + cpu;
  }
}
