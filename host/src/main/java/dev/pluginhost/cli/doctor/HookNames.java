package dev.pluginhost.cli.doctor;

import com.google.common.base.Ascii;
import dev.pluginhost.config.Spelling;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** The hooks that OpenCode declares. One of 2.x goes by its domain and its name. */
final class HookNames {
  private static final List<String> ALL =
      List.of(
          """
          aisdk.language aisdk.sdk auth chat.headers chat.message chat.params command.execute.before
          config dispose event experimental.chat.messages.transform
          experimental.chat.system.transform experimental.compaction.autocontinue
          experimental.provider.small_model experimental.session.compacting
          experimental.text.complete experimental_workspace permission.ask permission.evaluate
          provider session.compaction session.context session.experimental.idle
          session.experimental.model.resolve session.experimental.ws.handshake
          session.experimental.ws.receive session.experimental.ws.send session.fork session.generate
          session.http.request session.http.response session.model.request session.prompt
          session.retry session.title shell.create.before shell.env tool tool.definition
          tool.execute.after tool.execute.before"""
              .split("\\s"));

  private static final Pattern REGISTRATION = Pattern.compile("[\\w.]+\\.(transform|register)");
  private static final Pattern EVENT =
      Pattern.compile(
          "(session|message|file|todo|command|permission)\\.([a-z.]+ed|idle|error|status)");

  /**
   * What people write who know other agents, or guess: {@code beforeToolCall}, {@code PreToolUse}.
   */
  private static final Map<Pattern, String> GUESSES =
      Map.of(
          Pattern.compile("(?=.*tool).*(before|^(on)?pre).*"), "tool.execute.before",
          Pattern.compile("(?=.*tool).*(after|^(on)?post).*"), "tool.execute.after");

  private HookNames() {}

  static boolean exists(String name) {
    return ALL.contains(name) || REGISTRATION.matcher(name).matches();
  }

  static boolean isEvent(String name) {
    return EVENT.matcher(name).matches();
  }

  static Optional<String> meant(String name) {
    String lowerCase = Ascii.toLowerCase(name);
    return Spelling.closest(name, ALL)
        .or(
            () ->
                GUESSES.entrySet().stream()
                    .filter(guess -> guess.getKey().matcher(lowerCase).matches())
                    .map(Map.Entry::getValue)
                    .sorted()
                    .findFirst());
  }
}
