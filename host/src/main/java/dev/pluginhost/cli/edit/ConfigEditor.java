package dev.pluginhost.cli.edit;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.base.platform.Secrets;
import dev.pluginhost.base.platform.Text;
import dev.pluginhost.cli.client.ChosenProject;
import dev.pluginhost.cli.client.CommandException;
import dev.pluginhost.cli.client.HostClient;
import dev.pluginhost.cli.client.HostOptions;
import dev.pluginhost.cli.client.OpenScope;
import dev.pluginhost.cli.client.Shell;
import dev.pluginhost.config.ConfigException;
import dev.pluginhost.config.ConfigFiles;
import dev.pluginhost.config.EditableFiles;
import dev.pluginhost.project.TrustedDirectories;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiPredicate;

/** Finds the file that one command is to edit, edits it, and says what follows from that. */
public final class ConfigEditor {
  enum Place {
    GLOBAL,
    PROJECT,
    /** Global for a new entry, and wherever an old one is. */
    ANY
  }

  /** Works out a file's new text. */
  @FunctionalInterface
  public interface Change {
    JsonText apply(JsonText before) throws IOException;
  }

  private final HostOptions options;
  private final Shell shell;
  private final Place place;
  private ChosenProject project;

  ConfigEditor(HostOptions options, ChosenProject project, Place place) {
    this.options = options;
    this.shell = options.shell();
    this.project = project;
    this.place = place;
  }

  public EditableFiles files() {
    return new EditableFiles(shell.environment(), project.directory());
  }

  public boolean addsToProject() {
    return place == Place.PROJECT;
  }

  /** Never that of a project elsewhere, for which a directory without config otherwise stands. */
  public Path fileToAddTo() throws IOException {
    EditableFiles here = new EditableFiles(shell.environment(), options.directory());
    if (!addsToProject()) {
      return here.newGlobal();
    }
    return options.namesDirectory() ? here.newInDirectory() : here.newInRepository();
  }

  /** The files that the command may take something out of, as they are now. */
  public Map<Path, JsonText> candidates() throws IOException {
    List<Path> paths = new ArrayList<>(place == Place.PROJECT ? List.of() : files().global());
    paths.addAll(place == Place.GLOBAL ? List.of() : files().ofProject());
    Map<Path, JsonText> texts = new LinkedHashMap<>();
    for (Path file : paths) {
      try {
        texts.put(file, JsonText.parse(TextFile.read(file).text()));
      } catch (IOException e) {
        throw leftAlone(file, e);
      }
    }
    return texts;
  }

  /** The files that hold {@code what}. The user has to say which, if it is global and not. */
  public List<Path> filesWith(String what, BiPredicate<Path, JsonText> holds) throws IOException {
    List<Path> found =
        candidates().entrySet().stream()
            .filter(file -> holds.test(file.getKey(), file.getValue()))
            .map(Map.Entry::getKey)
            .toList();
    if (found.stream().map(files().global()::contains).distinct().count() > 1) {
      throw new CommandException(
          CommandException.USAGE,
          "%s is in %s. Choose with --global or --project".formatted(what, listed(found)));
    }
    return found;
  }

  /** Where {@link #filesWith} has looked, in words. */
  public String searched() {
    return switch (place) {
      case GLOBAL -> "the global config";
      case PROJECT -> "the config of " + project.directory();
      case ANY -> "the global config or that of " + project.directory();
    };
  }

  /** Returns whether the file has changed. A failure leaves it as it was. */
  public boolean edit(Path file, Change change) throws IOException {
    boolean isNew = !Files.exists(file);
    boolean changed = rewrite(file, change);
    if (isNew && addsToProject()) {
      // With a file of its own, the directory is now a project of its own.
      project = options.projectDespiteHost();
    }
    return changed;
  }

  private boolean rewrite(Path file, Change change) throws IOException {
    try {
      return EditLock.holding(
          shell.environment(),
          () -> {
            TextFile before = TextFile.read(file);
            String after = change.apply(JsonText.parse(before.text())).text();
            if (after.equals(before.text())) {
              return false;
            }
            before.requireWritable(false);
            before.replace(after);
            return true;
          });
    } catch (IOException e) {
      throw leftAlone(file, e);
    }
  }

  /** The places whose values count for a key of the merged config, such as {@code mcp.NAME}. */
  public List<String> originsOf(String key) {
    try {
      return new ConfigFiles(shell.environment(), new Secrets(), project.directory(), true)
          .load()
          .report(List.of())
          .valueStream()
          .filter(row -> (row.path("key").asText() + ".").startsWith(key + "."))
          .map(row -> row.path("origin").asText().replaceFirst(":\\d+$", ""))
          .distinct()
          .toList();
    } catch (ConfigException e) {
      shell.note("warning: " + Text.of(e));
      return List.of();
    }
  }

  /** The open project, if it reads these files and so will apply the edit by itself. */
  public Optional<HostClient> reloading() {
    return project
        .open()
        .filter(scope -> scope.kind() != OpenScope.Kind.BRIDGE)
        .map(OpenScope::client);
  }

  /** What {@code --json} prints, to which a command may add. */
  public ObjectNode outcome(String name, List<Path> edited, boolean changed) {
    ObjectNode json = Json.object();
    json.putObject("location").put("directory", project.directory().toString());
    json.put("name", name).put("changed", changed);
    edited.stream().map(Path::toString).forEach(json.putArray("files")::add);
    return json;
  }

  /** Prints the outcome, and on stderr what the user has yet to do. */
  public void report(ObjectNode outcome, String sentence) throws IOException {
    if (options.json()) {
      shell.printJson(outcome);
    } else {
      shell.print(sentence);
    }
    if (outcome.path("changed").asBoolean()
        && project.open().isPresent()
        && reloading().isEmpty()) {
      shell.note("Restart the OpenCode that is running in " + project.directory() + " to apply it");
    }
  }

  /** Says so if what has been added to a project will not be used as things are. */
  public void warnIfUntrusted() throws IOException {
    Environment environment = shell.environment();
    boolean served = project.open().filter(scope -> scope.kind() == OpenScope.Kind.OWN).isPresent();
    if (addsToProject()
        && !served
        && new TrustedDirectories(environment).sourceOfTrust(project.directory()).isEmpty()) {
      shell.note(
          "warning: %s is not trusted, so only OpenCode uses its config. For other agents and for these commands, run \"plugin-host trust\" there"
              .formatted(project.directory()));
    }
  }

  public static String listed(List<Path> files) {
    return files.stream().map(Path::toString).collect(joining(" and "));
  }

  private static IOException leftAlone(Path file, IOException cause) {
    return new IOException(file + " was left alone: " + Text.of(cause), cause);
  }
}
