package dev.pluginhost.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;

/** A test's handle on a {@link FakeMcp}: its config entry, its faults, and what it has done. */
public abstract class FakeServer implements AutoCloseable {
  public final String name;
  protected final Path folder;

  protected FakeServer(Path root, String name) {
    this.name = name;
    folder =
        TestFiles.folder(
            root.resolve("servers").resolve(HexFormat.of().formatHex(name.getBytes(UTF_8))));
  }

  /** A fresh copy of its entry for an OpenCode config. */
  public abstract ObjectNode entry();

  /** Ends every connection abruptly, and keeps the server from being reached. */
  public abstract void goDown();

  /** Lets it be reached again, with no memory of earlier sessions. */
  public abstract void comeUp();

  public FakeServer set(String flag, String value) {
    TestFiles.write(folder.resolve(flag), value);
    return this;
  }

  public FakeServer set(String flag) {
    return set(flag, "");
  }

  public FakeServer clear(String flag) {
    TestFiles.delete(folder.resolve(flag));
    return this;
  }

  /** The file with a line for each event. */
  public Path ledger() {
    return folder.resolve("ledger");
  }

  /** The detail of each event of one kind: a method that it received, or "start". */
  public List<String> events(String kind) {
    Path ledger = ledger();
    return (Files.exists(ledger) ? TestFiles.read(ledger) : "")
        .lines()
        .filter(line -> line.startsWith(kind + " "))
        .map(line -> line.substring(kind.length() + 1))
        .toList();
  }

  /** How often a call with this {@code tag} argument has arrived. */
  public int runsOf(String tag) {
    return Collections.frequency(events("tools/call"), tag);
  }

  @Override
  public void close() {
    goDown();
    clear("hold").clear("hold-start");
  }
}
