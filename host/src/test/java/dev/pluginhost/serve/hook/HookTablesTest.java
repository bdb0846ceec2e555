package dev.pluginhost.serve.hook;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pluginhost.serve.hook.HookTable.Trait;
import dev.pluginhost.testing.ManualPage;
import dev.pluginhost.testing.TestFiles;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The manual's tables are those that the code runs on. A failure prints the table to paste. */
class HookTablesTest {
  private static final List<HookTable> AGENTS =
      List.of(HookTables.CLAUDE, HookTables.CODEX, HookTables.GEMINI);

  private final String page =
      TestFiles.read(ManualPage.named("agent-hooks.md").file()).replace("\r\n", "\n");

  @Test
  void theManualSaysWhatWorksWhere() {
    String moments =
        Arrays.stream(Moment.values())
            .map(moment -> row(hooksAt(moment), table -> eventsAt(moment, table)))
            .collect(joining());

    assertThat(page)
        .contains(
            moments
                + row(
                    "Text from the compaction hook comes",
                    Trait.STEERS_COMPACTION,
                    "With the request for the summary",
                    "After the summary")
                + row(
                    "System text comes",
                    Trait.REMEMBERS_CONTEXT,
                    "When it is new",
                    "With each prompt")
                + row("A hook runs as", Trait.CALLS_TOOLS, "A call over MCP", "A command"));
  }

  @Test
  void theManualNamesEveryTool() {
    assertThat(page)
        .contains(
            AGENTS.stream()
                .flatMap(table -> table.tools().stream().map(ToolRow::shownAs))
                .distinct()
                .map(tool -> row(code(tool), table -> toolsShownAs(tool, table)))
                .collect(joining()));
  }

  private static String hooksAt(Moment moment) {
    return switch (moment) {
      case BEFORE -> "`tool.execute.before`";
      case AFTER -> "`tool.execute.after`, `file.edited`";
      case PROMPT -> "`chat.message`, `experimental.chat.system.transform`";
      case IDLE -> "`session.idle`";
      case COMPACTING -> "`experimental.session.compacting`";
      case COMPACTED -> "`session.compacted`";
      case END -> "`session.deleted`, before the agent exits";
    };
  }

  private static Stream<String> eventsAt(Moment moment, HookTable table) {
    return table.events().stream()
        .filter(event -> event.moment() == moment)
        .map(
            event ->
                event.matcher().matches("[a-z|]+")
                    ? "%s (%s)".formatted(code(event.name()), event.matcher().replace("|", ", "))
                    : code(event.name()));
  }

  private static Stream<String> toolsShownAs(String tool, HookTable table) {
    return table.tools().stream()
        .filter(row -> row.shownAs().equals(tool))
        .flatMap(row -> row.names().stream())
        .map(HookTablesTest::code);
  }

  private static String row(String title, Trait trait, String with, String without) {
    return row(title, table -> Stream.of(table.has(trait) ? with : without));
  }

  private static String row(String title, Function<HookTable, Stream<String>> cell) {
    return AGENTS.stream()
        .map(table -> cell.apply(table).distinct().collect(joining(", ")))
        .map(text -> text.isEmpty() ? "None" : text)
        .collect(joining(" | ", "| " + title + " | ", " |\n"));
  }

  private static String code(String text) {
    return "`" + text + "`";
  }
}
