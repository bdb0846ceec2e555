package dev.pluginhost.runtime.binding;

/** Makes a binding when a realm first asks for it. */
public final class Bindings {
  private Bindings() {}

  public static Binding open(String name, Resources resources) {
    return switch (name) {
      case "os" -> new OsBinding();
      case "text" -> new TextBinding();
      case "files" -> new FileBinding(resources);
      case "processes" -> new ProcessBinding(resources);
      case "crypto" -> new CryptoBinding();
      case "fastHash" -> new FastHashBinding();
      case "formats" -> new DataFormatBinding();
      case "zlib" -> new ZlibBinding();
      case "sockets" -> new SocketBinding(resources);
      case "http" -> new HttpBinding(resources);
      case "sqlite" -> new SqliteBinding(resources);
      default -> throw new IllegalArgumentException("No such binding: " + name);
    };
  }
}
