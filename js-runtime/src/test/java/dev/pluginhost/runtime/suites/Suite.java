package dev.pluginhost.runtime.suites;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * The test files of one module or standard.
 *
 * @param web whether they are Web Platform Tests, of which each file holds many cases
 * @param pattern matches a file's path within its checkout
 */
record Suite(String name, boolean web, String pattern) {
  static final List<Suite> ALL =
      List.of(
          node("path", "path"),
          node("url", "url"),
          node("buffer", "buffer"),
          node("events", "event-emitter|event-capture|eventemitter|events"),
          node("util", "util"),
          node("stream", "stream[23]?|streams|readable"),
          node("fs", "fs|file-read|file-write|file-validate|filehandle"),
          node("child_process", "child-process"),
          web("URL", "url"),
          web("fetch", "fetch/api"),
          web("streams", "streams"),
          web("encoding", "encoding"),
          node("assert", "assert"),
          node("async_hooks", "async-local-storage|asyncresource|async-hooks"),
          node("console", "console"),
          node("crypto", "crypto|webcrypto"),
          node("diagnostics_channel", "diagnostics-channel"),
          node("dns", "dns"),
          node("http", "http"),
          node("https", "https"),
          node("module", "module"),
          node("net", "net"),
          node("os", "os"),
          node("perf_hooks", "perf-hooks|performance"),
          node("process", "process|next-tick"),
          node("punycode", "punycode"),
          node("querystring", "querystring"),
          node("readline", "readline"),
          node("string_decoder", "string-decoder"),
          node("timers", "timers"),
          node("tls", "tls"),
          node("tty", "tty"),
          node("vm", "vm"),
          node("worker_threads", "worker"),
          node("zlib", "zlib"));

  private static Suite node(String module, String prefixes) {
    return new Suite(module, false, "test/parallel/test-(" + prefixes + ")(-.*)?\\.m?js");
  }

  private static Suite web(String standard, String folder) {
    return new Suite(standard, true, folder + "/.*\\.any\\.js");
  }

  List<Path> files(Path checkout) throws IOException {
    try (Stream<Path> all = Files.walk(web ? checkout : checkout.resolve("test/parallel"))) {
      return all.filter(file -> checkout.relativize(file).toString().matches(pattern))
          .sorted()
          .toList();
    }
  }
}
