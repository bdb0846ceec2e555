package dev.pluginhost.base.platform;

import java.io.File;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URL;
import java.util.Optional;

/** Finds the jar or folder that a class is in. */
public final class ClassOrigin {
  private ClassOrigin() {}

  /**
   * Empty for a jar inside another. This does not ask for the code source, which for a class from
   * an archive is the jar as it lay when the archive was made.
   */
  public static Optional<File> of(Class<?> type) {
    String name = "/" + type.getName().replace('.', '/') + ".class";
    return Optional.ofNullable(type.getResource(name))
        .map(URL::toString)
        .map(url -> url.substring(0, url.length() - name.length()))
        .map(root -> root.replaceFirst("^jar:(.*)!$", "$1"))
        .filter(root -> !root.contains("!/"))
        .flatMap(ClassOrigin::file);
  }

  /** Empty unless it is a {@code file:} URL. */
  public static Optional<File> file(String url) {
    if (!url.startsWith("file:")) {
      return Optional.empty();
    }
    try {
      return Optional.of(new File(new URI(url)));
    } catch (URISyntaxException | IllegalArgumentException notEncoded) {
      return Optional.of(new File(url.substring("file:".length())));
    }
  }
}
