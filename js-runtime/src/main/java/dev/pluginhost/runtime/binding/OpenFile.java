package dev.pluginhost.runtime.binding;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;

/** What a file descriptor refers to. A position of -1 means the file's own. */
final class OpenFile implements Binding, AutoCloseable {
  // Linux's values, which fs.constants gives on every system.
  private static final int ACCESS_MASK = 3;
  private static final int O_RDONLY = 0;
  private static final int O_WRONLY = 1;
  private static final int O_CREAT = 0x40;
  private static final int O_EXCL = 0x80;
  private static final int O_TRUNC = 0x200;
  private static final int O_APPEND = 0x400;
  private static final int O_DIRECTORY = 0x10000;
  private static final int O_NOFOLLOW = 0x20000;

  private final FileChannel channel;
  private final FileChannel reader;
  private final Resources resources;

  private OpenFile(FileChannel channel, FileChannel reader, Resources resources) {
    this.channel = channel;
    this.reader = reader;
    this.resources = resources;
  }

  static OpenFile create(Path path, boolean exclusive, int mode, Resources resources)
      throws IOException {
    return open(path, O_WRONLY | O_CREAT | (exclusive ? O_EXCL : O_TRUNC), mode, resources);
  }

  static OpenFile open(Path path, int flags, int mode, Resources resources) throws IOException {
    if ((flags & O_DIRECTORY) != 0 && Files.isRegularFile(path)) {
      throw new SystemError("ENOTDIR", path.toString());
    }
    if ((flags & O_NOFOLLOW) != 0 && (flags & O_EXCL) == 0 && Files.isSymbolicLink(path)) {
      throw new SystemError("ELOOP", path.toString());
    }
    Set<OpenOption> options = options(flags);
    if (options.contains(WRITE) && !options.contains(CREATE_NEW)) {
      FileBinding.refuseDirectory(path);
    }
    // Java cannot read and append through one channel.
    boolean twoChannels = options.contains(APPEND) && options.remove(READ);
    FileChannel channel = FileChannel.open(path, options, FileModes.initial(mode));
    try {
      FileChannel reader = twoChannels ? FileChannel.open(path, READ) : channel;
      return resources.add(new OpenFile(channel, reader, resources));
    } catch (IOException e) {
      channel.close();
      throw e;
    }
  }

  private static Set<OpenOption> options(int flags) {
    Set<OpenOption> options = new HashSet<>();
    if ((flags & ACCESS_MASK) != O_WRONLY) {
      options.add(READ);
    }
    if ((flags & ACCESS_MASK) != O_RDONLY || (flags & O_CREAT) != 0) {
      options.add(WRITE);
    }
    if ((flags & O_CREAT) != 0) {
      options.add((flags & O_EXCL) != 0 ? CREATE_NEW : CREATE);
    }
    if ((flags & O_TRUNC) != 0) {
      options.add(TRUNCATE_EXISTING);
    } else if ((flags & O_APPEND) != 0) {
      options.add(APPEND);
    }
    if ((flags & O_NOFOLLOW) != 0) {
      options.add(LinkOption.NOFOLLOW_LINKS);
    }
    return options;
  }

  @Exposed
  byte[] read(int size, long position) throws IOException {
    ByteBuffer buffer = ByteBuffer.allocate(size);
    int count = position < 0 ? reader.read(buffer) : reader.read(buffer, position);
    return Arrays.copyOf(buffer.array(), Math.max(count, 0));
  }

  @Exposed
  int write(byte[] bytes, long position) throws IOException {
    ByteBuffer buffer = ByteBuffer.wrap(bytes);
    while (buffer.hasRemaining()) {
      if (position < 0) {
        channel.write(buffer);
      } else {
        channel.write(buffer, position + buffer.position());
      }
    }
    return bytes.length;
  }

  @Exposed
  void writeText(String text) throws IOException {
    write(TextBinding.utf8(text), -1);
  }

  @Exposed
  void truncate(long size) throws IOException {
    if (size > channel.size()) {
      write(new byte[1], size - 1);
    } else {
      channel.truncate(size);
    }
  }

  @Exposed
  void sync() throws IOException {
    channel.force(true);
  }

  @Exposed
  long size() throws IOException {
    return channel.size();
  }

  OutputStream asStream() {
    return Channels.newOutputStream(channel);
  }

  @Exposed
  @Override
  public void close() throws IOException {
    resources.forget(this);
    try (reader) {
      channel.close();
    }
  }
}
