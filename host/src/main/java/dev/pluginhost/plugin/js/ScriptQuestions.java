package dev.pluginhost.plugin.js;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.platform.FileStamp;
import dev.pluginhost.plugin.js.npm.SuppliedPackages;
import dev.pluginhost.plugin.js.protocol.Frame;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;

/** Answers the questions that hold one run's script up. */
final class ScriptQuestions {
  /** What the script's plugin decides. */
  interface Owner {
    void onImport(Path file, String stamp);

    /** Returns what to tell the script's callers. May block. */
    String onNativeCode(ScriptSession from, String name);

    /** Completes when the script may listen. */
    CompletableFuture<?> onListen(ScriptSession from, String address);
  }

  private final Owner owner;
  private final SuppliedPackages packages;
  private final HostCalls host;
  private final AtomicBoolean installed = new AtomicBoolean();
  private volatile boolean installing;
  private volatile boolean lackedAnInstall;

  ScriptQuestions(Owner owner, SuppliedPackages packages, HostCalls host) {
    this.owner = owner;
    this.packages = packages;
    this.host = host;
  }

  /** Blocks. */
  ObjectNode answer(ScriptSession from, Frame.Kind kind, JsonNode question) {
    ObjectNode answer = Json.object();
    String name = question.path("name").asText();
    switch (kind) {
      case PACKAGE -> supply(name, answer);
      case NATIVE -> answer.put("advice", owner.onNativeCode(from, name));
      case LISTEN ->
          CompletableFuture.anyOf(
                  owner.onListen(from, question.path("address").asText()), from.ended())
              .join();
      case WATCH ->
          question.path("paths").forEach(path -> noteImport(path.asText(), FileStamp::of));
      default -> throw new IllegalArgumentException(kind + " is no question");
    }
    return answer;
  }

  void noteImport(String name, Function<Path, String> stamp) {
    try {
      Path file = Path.of(name);
      owner.onImport(file, stamp.apply(file));
    } catch (InvalidPathException e) {
      host.log("debug", "Edits of " + name + " go unseen, since the host's locale cannot spell it");
    }
  }

  /** Whether an install has held the script up since this was last asked. */
  boolean wasInstalling() {
    return installed.getAndSet(false) || installing;
  }

  boolean lackedAnInstall() {
    return lackedAnInstall;
  }

  private void supply(String name, ObjectNode answer) {
    installing = true;
    try {
      packages.find(name).ifPresent(folder -> answer.put("folder", folder.toString()));
    } catch (IOException | InterruptedException | RuntimeException e) {
      lackedAnInstall = true;
      answer.put("error", requireNonNullElse(e.getMessage(), e.toString()));
    }
    installed.set(answer.has("folder"));
    installing = false;
  }
}
