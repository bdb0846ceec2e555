package dev.pluginhost.testing;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.logging.Handler;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;
import java.util.stream.Collectors;

/** What the host gives to SLF4J's backend, as a program's own handler would print it. */
public final class RecordedLog extends Handler implements AutoCloseable {
  private final Logger logger;
  private final List<LogRecord> entries = new CopyOnWriteArrayList<>();

  public RecordedLog() {
    this("dev.pluginhost");
  }

  /** Only what one class logs. */
  public RecordedLog(Class<?> source) {
    this(source.getName());
  }

  private RecordedLog(String name) {
    logger = Logger.getLogger(name);
    logger.addHandler(this);
  }

  public List<String> messages() {
    return entries.stream().map(LogRecord::getMessage).toList();
  }

  public String text() {
    return entries.stream().map(new SimpleFormatter()::format).collect(Collectors.joining());
  }

  @Override
  public void publish(LogRecord entry) {
    entries.add(entry);
  }

  @Override
  public void flush() {}

  @Override
  public void close() {
    logger.removeHandler(this);
  }
}
