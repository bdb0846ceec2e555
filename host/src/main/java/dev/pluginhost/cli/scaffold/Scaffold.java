package dev.pluginhost.cli.scaffold;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.base.CaseFormat;
import com.google.common.collect.ImmutableMap;
import com.google.common.io.Resources;
import dev.pluginhost.api.Plugin;
import dev.pluginhost.plugin.jar.ApiVersion;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Pattern;

/** A plugin project with one tool, written from the templates beside this class. */
public enum Scaffold {
  JAVA(
      ImmutableMap.of(
          "java/pom.xml", "pom.xml",
          "java/Plugin.java", "src/main/java/com/example/plugin/@Class@.java",
          "java/services", "src/main/resources/META-INF/services/" + Plugin.class.getName(),
          "java/README.md", "README.md"),
      "Run \"mvn package\" there, and copy target/%s.jar into %s"),
  TYPESCRIPT(
      ImmutableMap.of(
          "typescript/package.json", "package.json",
          "typescript/index.ts", "index.ts",
          "typescript/README.md", "README.md"),
      "There is nothing to build: move or link the folder %s into %s");

  public static final String NAME_RULE =
      "at most 40 lower-case letters, digits and single dashes, and start with a letter";
  private static final Pattern NAME = Pattern.compile("(?=.{1,40}$)[a-z][a-z0-9]*(-[a-z0-9]+)*");

  private final ImmutableMap<String, String> pathsByTemplate;
  private final String nextStep;

  Scaffold(ImmutableMap<String, String> pathsByTemplate, String nextStep) {
    this.pathsByTemplate = pathsByTemplate;
    this.nextStep = nextStep;
  }

  /** Whether the name will do for a folder, a package, a class and a tool. */
  public static boolean isValidName(String name) {
    return NAME.matcher(name).matches();
  }

  /** Writes the project into a new folder {@code name} of {@code parent}, and returns that. */
  public Path write(Path parent, String name) throws IOException {
    Path folder = parent.resolve(name);
    try {
      Files.createDirectory(folder);
    } catch (FileAlreadyExistsException e) {
      throw new IOException(folder + " exists already, and was left as it is", e);
    }
    for (Map.Entry<String, String> template : pathsByTemplate.entrySet()) {
      Path file = folder.resolve(fill(template.getValue(), name));
      String text =
          Resources.toString(
              Resources.getResource(Scaffold.class, template.getKey() + ".txt"), UTF_8);
      Files.createDirectories(requireNonNull(file.getParent()));
      Files.writeString(file, fill(text, name));
    }
    return folder;
  }

  /** What the author does to get the plugin running. */
  public String nextStep(String name, Path pluginsFolder) {
    return nextStep.formatted(name, pluginsFolder);
  }

  private static String fill(String template, String name) {
    return template
        .replace("@name@", name)
        .replace("@tool@", name.replace('-', '_') + "_greet")
        .replace("@Class@", CaseFormat.LOWER_HYPHEN.to(CaseFormat.UPPER_CAMEL, name) + "Plugin")
        .replace("@version@", ApiVersion.current());
  }
}
