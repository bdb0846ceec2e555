package dev.pluginhost.cli.client;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Strings;
import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.base.platform.Text;
import dev.pluginhost.serve.http.AccessToken;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;

/**
 * Where a command was typed.
 *
 * @param givenToken the value of {@code PLUGIN_HOST_TOKEN}
 */
public record Shell(
    Environment environment, Optional<String> givenToken, PrintWriter out, PrintWriter err) {
  /** The root command, from which any other gets its shell. */
  public interface Holder {
    Shell shell();
  }

  public static Shell of(CommandSpec command) {
    return ((Holder) command.root().userObject()).shell();
  }

  public AccessToken token() throws IOException {
    return givenToken.isPresent()
        ? new AccessToken(givenToken.get())
        : AccessToken.stored(environment);
  }

  /** A directory that the user named, or else the current one. */
  public Path directory(@Nullable Path named) throws IOException {
    Path directory =
        named == null ? environment.directory() : environment.directory().resolve(named);
    if (!Files.isDirectory(directory)) {
      throw new CommandException(CommandException.USAGE, directory + " is not a directory");
    }
    return directory.toRealPath();
  }

  /** The environment of a host that is started in {@code directory}. */
  public Environment environmentIn(Path directory) {
    return environment.in(directory);
  }

  /** Prints foreign text, which cannot steer the terminal. */
  public void print(String text) {
    text.lines().map(Text::oneLine).forEach(out::println);
  }

  /** Says something on stderr, beside the command's output. */
  public void note(String text) {
    text.lines().map(Text::oneLine).forEach(err::println);
  }

  public void printJson(JsonNode value) {
    out.println(value.toPrettyString());
  }

  /** Prints rows of equal length in columns. */
  public void printTable(List<List<String>> rows) {
    List<List<String>> cells =
        rows.stream().map(row -> row.stream().map(Text::oneLine).toList()).toList();
    int[] widths = new int[cells.isEmpty() ? 0 : cells.get(0).size()];
    Arrays.setAll(
        widths,
        column ->
            cells.stream()
                .mapToInt(row -> row.get(column).length())
                .filter(width -> width <= 60)
                .max()
                .orElse(0));
    for (List<String> row : cells) {
      out.println(
          IntStream.range(0, widths.length)
              .mapToObj(column -> Strings.padEnd(row.get(column), widths[column], ' '))
              .collect(joining("  "))
              .stripTrailing());
    }
  }

  /** Leaves the token out. */
  @Override
  public String toString() {
    return "Shell[" + environment + "]";
  }
}
