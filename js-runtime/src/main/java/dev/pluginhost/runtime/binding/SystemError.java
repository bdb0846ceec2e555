package dev.pluginhost.runtime.binding;

import com.google.common.base.Ascii;
import com.google.common.base.Strings;
import com.google.common.base.Throwables;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import java.io.IOException;
import java.net.BindException;
import java.net.ConnectException;
import java.net.NoRouteToHostException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.NonReadableChannelException;
import java.nio.channels.NonWritableChannelException;
import java.nio.channels.UnresolvedAddressException;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.NotLinkException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A failure with the code, such as {@code ENOENT}, by which scripts tell failures apart. */
public final class SystemError extends IOException {
  static final String UNKNOWN = "UNKNOWN";

  private static final Map<Class<?>, String> CODES_BY_TYPE =
      ImmutableMap.<Class<?>, String>builder()
          .put(NoSuchFileException.class, "ENOENT")
          .put(FileAlreadyExistsException.class, "EEXIST")
          .put(AccessDeniedException.class, OsBinding.WINDOWS ? "EPERM" : "EACCES")
          .put(NotDirectoryException.class, "ENOTDIR")
          .put(DirectoryNotEmptyException.class, "ENOTEMPTY")
          .put(NotLinkException.class, "EINVAL")
          .put(InvalidPathException.class, OsBinding.WINDOWS ? "ENOENT" : "EINVAL")
          .put(NonReadableChannelException.class, "EBADF")
          .put(NonWritableChannelException.class, "EBADF")
          .put(ClosedChannelException.class, "EBADF")
          .put(UnknownHostException.class, "ENOTFOUND")
          .put(UnresolvedAddressException.class, "ENOTFOUND")
          .put(NoRouteToHostException.class, "EHOSTUNREACH")
          .put(SocketTimeoutException.class, "ETIMEDOUT")
          .put(ConnectException.class, "ECONNREFUSED")
          .put(BindException.class, "EADDRINUSE")
          .put(InterruptedException.class, "EINTR")
          .buildOrThrow();

  /** The JDK passes on most of the system's errors only as text. In lower case. */
  private static final Map<String, String> CODES_BY_TEXT =
      ImmutableMap.<String, String>builder()
          .put("no such file", "ENOENT")
          .put("is a directory", "EISDIR")
          .put("not a directory", "ENOTDIR")
          .put("not empty", "ENOTEMPTY")
          .put("permission denied", "EACCES")
          .put("not permitted", "EPERM")
          .put("levels of symbolic links", "ELOOP")
          .put("name too long", "ENAMETOOLONG")
          .put("cross-device", "EXDEV")
          .put("read-only file", "EROFS")
          .put("no space left", "ENOSPC")
          .put("too many open files", "EMFILE")
          .put("resource busy", "EBUSY")
          .put("invalid argument", "EINVAL")
          .put("broken pipe", "EPIPE")
          .put("stream closed", "EPIPE")
          .put("connection reset", "ECONNRESET")
          .put("network is unreachable", "ENETUNREACH")
          .put("assign requested address", "EADDRNOTAVAIL")
          // Windows has words of its own, and these are the English ones.
          .put("used by another process", "EBUSY")
          .put("sharing violation", "EBUSY")
          .put("locked a portion of the file", "EBUSY")
          .put("privilege is not held", "EPERM")
          .put("access is denied", "EPERM")
          .put("directory name is invalid", "ENOENT")
          .put("syntax is incorrect", "ENOENT")
          .put("network path was not found", "ENOENT")
          .put("not enough space", "ENOSPC")
          .put("write protected", "EROFS")
          .put("pipe is being closed", "EPIPE")
          .put("pipe has been ended", "EPIPE")
          .put("forcibly closed", "ECONNRESET")
          .put("connection was aborted", "ECONNRESET")
          .buildOrThrow();

  private final String code;

  public SystemError(String code, String message) {
    super(message);
    this.code = code;
  }

  public String code() {
    return code;
  }

  /** Classifies a Java failure by the innermost of its causes that is known. */
  public static SystemError from(Throwable failure) {
    List<Throwable> chain = Throwables.getCausalChain(failure);
    String message = "";
    for (Throwable cause : Lists.reverse(chain)) {
      if (cause instanceof SystemError known) {
        return known;
      }
      if (message.isEmpty()) {
        message = Strings.nullToEmpty(cause.getMessage());
      }
    }
    for (Throwable cause : Lists.reverse(chain)) {
      String code = codeOf(cause);
      // The HTTP client wraps a refused connection around a closed channel.
      if (code != null && !(code.equals("EBADF") && isConnecting(chain))) {
        return new SystemError(code, message.isEmpty() ? code : message);
      }
    }
    return new SystemError(UNKNOWN, message.isEmpty() ? "unknown error" : message);
  }

  private static boolean isConnecting(List<Throwable> chain) {
    return chain.stream().anyMatch(ConnectException.class::isInstance);
  }

  private static @Nullable String codeOf(Throwable cause) {
    String text = cause instanceof FileSystemException file ? file.getReason() : cause.getMessage();
    if (text != null && cause instanceof IOException) {
      for (Map.Entry<String, String> entry : CODES_BY_TEXT.entrySet()) {
        if (Ascii.toLowerCase(text).contains(entry.getKey())) {
          return entry.getValue();
        }
      }
    }
    return CODES_BY_TYPE.get(cause.getClass());
  }
}
