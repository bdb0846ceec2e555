package dev.pluginhost.testing;

import static java.util.regex.Pattern.DOTALL;
import static java.util.regex.Pattern.MULTILINE;

import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A Markdown file of the manual, and the parts of it that tests check. */
public record ManualPage(Path file) {
  private static final Path DOCS = TestFiles.PROJECT_ROOT.resolve("docs");
  private static final Pattern BLOCK =
      Pattern.compile("^```(\\w*)\\R(.*?)^```", MULTILINE | DOTALL);
  private static final Pattern CODE = Pattern.compile("`([^`\\n]+)`");
  private static final Pattern LINK = Pattern.compile("]\\(([^)\\s]+)\\)");
  private static final Pattern HEADING = Pattern.compile("^#+ (.+)", MULTILINE);

  public static ManualPage named(String name) {
    return new ManualPage(DOCS.resolve(name));
  }

  public static List<ManualPage> all() {
    return Stream.concat(
            Stream.of("README.md", "CONTRIBUTING.md").map(TestFiles.PROJECT_ROOT::resolve),
            TestFiles.under(DOCS).stream().filter(file -> file.toString().endsWith(".md")).sorted())
        .map(ManualPage::new)
        .toList();
  }

  /** The fenced blocks that are marked with one of these languages. */
  public List<String> blocks(String... languages) {
    return BLOCK
        .matcher(TestFiles.read(file))
        .results()
        .filter(block -> List.of(languages).contains(block.group(1)))
        .map(block -> block.group(2))
        .toList();
  }

  /** What stands in backticks outside the blocks. */
  public List<String> inlineCode() {
    return inProse(CODE).toList();
  }

  /** The targets of links and images, as written. */
  public List<String> links() {
    return inProse(LINK).toList();
  }

  /** The anchors that GitHub makes of the headings. */
  public List<String> anchors() {
    return inProse(HEADING)
        .map(title -> title.toLowerCase(Locale.ROOT).replaceAll("[^\\w -]", "").replace(' ', '-'))
        .toList();
  }

  private Stream<String> inProse(Pattern pattern) {
    String prose = BLOCK.matcher(TestFiles.read(file)).replaceAll("");
    return pattern.matcher(prose).results().map(match -> match.group(1));
  }

  @Override
  public String toString() {
    return file.getFileName().toString();
  }
}
