package dev.pluginhost.cli.install;

/**
 * An entry in an agent's own list of servers.
 *
 * @param project the directory that it is for, or empty if it is for all
 * @param text the entry as it is written, secrets included
 */
record OwnServer(String name, String project, String text) {
  boolean hasPlaceOf(OwnServer other) {
    return name.equals(other.name) && project.equals(other.project);
  }

  /** The last table of a file may lack its line break. */
  boolean isWrittenAs(OwnServer other) {
    return hasPlaceOf(other) && text.strip().equals(other.text.strip());
  }

  @Override
  public String toString() {
    return '"' + name + '"' + (project.isEmpty() ? "" : " of " + project);
  }
}
