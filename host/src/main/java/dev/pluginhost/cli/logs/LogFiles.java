package dev.pluginhost.cli.logs;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Splitter;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Reads the files that all of a user's hosts write, through their rotations, each entry once. */
final class LogFiles {
  private static final Pattern BETWEEN_ENTRIES = Pattern.compile("\n(?=\\S)");

  /** No entry is shorter, and it holds the time at which the file was begun. */
  private static final int IDENTIFYING_BYTES = 27;

  /**
   * @param consumed how much of a file has been returned
   * @param size of the file at that look
   */
  private record Progress(long consumed, long size) {}

  private final Path folder;
  private final List<String> prefixes;

  /** By writer and first bytes, since a rotation renames a file, and Windows has no inodes. */
  private final Map<String, Progress> files = new HashMap<>();

  private boolean first = true;

  LogFiles(Path folder, List<String> prefixes) {
    this.folder = folder;
    this.prefixes = prefixes;
  }

  /** The entries that no earlier call has returned, oldest first. */
  List<LogEntry> next() throws IOException {
    List<LogEntry> entries = new ArrayList<>();
    for (File file : oldestFirst()) {
      try (SeekableByteChannel channel = Files.newByteChannel(file.toPath())) {
        Splitter.on(BETWEEN_ENTRIES)
            .split(unread(file.getName(), channel))
            .forEach(written -> LogEntry.parse(written).ifPresent(entries::add));
      } catch (NoSuchFileException rotatedMeanwhile) {
        // The next look finds it under its new name.
      }
    }
    first = false;
    entries.sort(Comparator.comparing(LogEntry::time));
    return entries;
  }

  private List<File> oldestFirst() {
    File[] found =
        folder
            .toFile()
            .listFiles(
                (parent, name) ->
                    name.endsWith(".log") && prefixes.stream().anyMatch(name::startsWith));
    return Arrays.stream(requireNonNullElse(found, new File[0]))
        .sorted(Comparator.comparing(File::getName).reversed())
        .toList();
  }

  private String unread(String name, SeekableByteChannel file) throws IOException {
    InputStream in = Channels.newInputStream(file);
    byte[] start = in.readNBytes(IDENTIFYING_BYTES);
    if (start.length < IDENTIFYING_BYTES) {
      return "";
    }
    String identity = name.substring(0, name.indexOf('.')) + new String(start, ISO_8859_1);
    Progress before = files.getOrDefault(identity, new Progress(0, 0));
    file.position(before.consumed());
    byte[] added = in.readAllBytes();
    long size = before.consumed() + added.length;
    // A long entry is written in pieces, so the last one waits until the file is still.
    int whole = first || size == before.size() ? added.length : startOfLastEntry(added);
    files.put(identity, new Progress(before.consumed() + whole, size));
    return new String(added, 0, whole, UTF_8);
  }

  private static int startOfLastEntry(byte[] text) {
    for (int i = text.length - 1; i > 0; i--) {
      if (text[i - 1] == '\n' && text[i] != ' ') {
        return i;
      }
    }
    return 0;
  }
}
