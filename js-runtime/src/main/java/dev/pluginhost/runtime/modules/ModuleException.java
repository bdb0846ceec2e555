package dev.pluginhost.runtime.modules;

import java.io.IOException;

/** A module that cannot be found or read. Scripts see it as an error with Node's {@code code}. */
public final class ModuleException extends IOException {
  static final String NOT_FOUND = "ERR_MODULE_NOT_FOUND";
  static final String NOT_EXPORTED = "ERR_PACKAGE_PATH_NOT_EXPORTED";
  static final String INVALID_PACKAGE = "ERR_INVALID_PACKAGE_CONFIG";
  static final String SYNTAX = "ERR_SYNTAX";
  static final String UNSUPPORTED = "ERR_UNKNOWN_MODULE_FORMAT";

  private final String code;

  ModuleException(String code, String message) {
    super(message);
    this.code = code;
  }

  public static ModuleException notFound(String message) {
    return new ModuleException(NOT_FOUND, message);
  }

  String code() {
    return code;
  }
}
