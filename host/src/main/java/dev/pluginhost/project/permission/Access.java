package dev.pluginhost.project.permission;

/** What a request wants, as the action and the resource that rules match. */
public record Access(String action, String resource) {
  static final String ANY = "*";

  /** A tool call has no resource, and OpenCode matches it as a star. */
  public static Access toTool(String name) {
    return new Access(name, ANY);
  }

  /** As OpenCode names it when its model reads a server's resource. */
  public static Access toResource(String server, String uri) {
    return new Access("read", "mcp:" + server + ":" + uri);
  }

  /** OpenCode has no permission for prompts, so this follows the one for resources. */
  public static Access toPrompt(boolean fromPlugin, String owner, String name) {
    return new Access("prompt", (fromPlugin ? "plugin:" : "mcp:") + owner + ":" + name);
  }

  String describe() {
    return resource.equals(ANY)
        ? "The tool \"" + action + "\""
        : "The permission \"" + action + "\" for " + resource;
  }
}
