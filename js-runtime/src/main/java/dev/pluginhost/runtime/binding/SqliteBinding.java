package dev.pluginhost.runtime.binding;

import java.nio.file.Path;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.graalvm.polyglot.Value;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteConnection;
import org.sqlite.SQLiteException;
import org.sqlite.SQLiteOpenMode;
import org.sqlite.core.CoreStatement;

/** SQLite through sqlite-jdbc. Transactions are the script's own SQL, not JDBC's. */
final class SqliteBinding implements Binding {
  private final Resources resources;

  SqliteBinding(Resources resources) {
    this.resources = resources;
  }

  /** The path is absolute, or null for a database in memory. */
  @Exposed
  Database open(@Nullable String path, boolean readOnly, boolean create) throws SystemError {
    SQLiteConfig config = new SQLiteConfig();
    config.setReadOnly(readOnly);
    config.setGetGeneratedKeys(false);
    if (!create) {
      config.resetOpenMode(SQLiteOpenMode.CREATE);
    }
    // As a URI, so that the driver takes no part of a file's name for an option.
    String location = path == null ? ":memory:" : uriOf(Path.of(path));
    var connection =
        (SQLiteConnection) run(() -> config.createConnection("jdbc:sqlite:" + location));
    return resources.add(new Database(connection));
  }

  /** SQLite takes no host in a URI, so the server of a Windows share goes into the path. */
  private static String uriOf(Path file) {
    return file.toUri().toASCIIString().replaceFirst("^file://(?!/)", "file:////");
  }

  private interface Operation<T> {
    T run() throws SQLException;
  }

  private static <T> T run(Operation<T> operation) throws SystemError {
    try {
      return operation.run();
    } catch (SQLiteException e) {
      // The driver puts SQLite's own message in brackets, after its description of the code.
      String prefix = e.getResultCode() + " (";
      String message = String.valueOf(e.getMessage());
      throw new SystemError(
          e.getResultCode().name(),
          message.startsWith(prefix)
              ? message.substring(prefix.length(), message.length() - 1)
              : message);
    } catch (SQLException e) {
      throw new SystemError("SQLITE_MISUSE", String.valueOf(e.getMessage()));
    }
  }

  final class Database implements Binding, AutoCloseable {
    private final SQLiteConnection connection;

    Database(SQLiteConnection connection) {
      this.connection = connection;
    }

    /** Runs any number of statements. */
    @Exposed
    void execute(String sql) throws SystemError {
      run(() -> connection.getDatabase()._exec(sql));
    }

    @Exposed
    Query prepare(String sql) throws SystemError {
      return new Query(connection, sql);
    }

    @Exposed
    byte[] serialize() throws SystemError {
      return run(() -> connection.serialize("main"));
    }

    /** Also stops a query that the realm's thread is running, which would hold the lock. */
    @Exposed
    @Override
    public void close() throws SQLException {
      resources.forget(this);
      if (!connection.isClosed()) {
        connection.getDatabase().interrupt();
        connection.close();
      }
    }
  }

  /**
   * A statement. It is compiled anew for each run: scripts leave finalizing to the garbage
   * collector, and the driver discards a statement that has failed once.
   */
  static final class Query implements Binding {
    private final SQLiteConnection connection;
    private final String sql;
    private final List<String> columns;

    Query(SQLiteConnection connection, String sql) throws SystemError {
      this.connection = connection;
      this.sql = sql;
      columns = run(this::readColumns);
    }

    @Exposed
    List<String> columns() {
      return columns;
    }

    /** At most so many rows. With exact integers, each is a record that holds its digits. */
    @Exposed
    List<List<@Nullable Object>> query(Value parameters, int limit, boolean exactIntegers)
        throws SystemError {
      return run(
          () -> {
            try (PreparedStatement statement = connection.prepareStatement(sql)) {
              for (int i = 0; i < parameters.getArraySize(); i++) {
                statement.setObject(i + 1, toSql(parameters.getArrayElement(i)));
              }
              return statement.execute()
                  ? rows(statement.getResultSet(), limit, exactIntegers)
                  : List.of();
            }
          });
    }

    private List<String> readColumns() throws SQLException {
      try (Statement statement = connection.prepareStatement(sql)) {
        return ((CoreStatement) statement)
            .pointer.safeRun(
                (database, pointer) -> {
                  List<String> names = new ArrayList<>();
                  for (int i = 0; i < database.column_count(pointer); i++) {
                    names.add(database.column_name(pointer, i));
                  }
                  return names;
                });
      }
    }

    private static List<List<@Nullable Object>> rows(ResultSet results, int limit, boolean exact)
        throws SQLException {
      List<List<@Nullable Object>> rows = new ArrayList<>();
      while (rows.size() < limit && results.next()) {
        List<@Nullable Object> row = new ArrayList<>();
        for (int i = 1; i <= results.getMetaData().getColumnCount(); i++) {
          Object cell = results.getObject(i);
          if (cell instanceof Integer || cell instanceof Long) {
            row.add(
                exact ? new ExactInteger(cell.toString()) : (Object) ((Number) cell).doubleValue());
          } else {
            row.add(cell);
          }
        }
        rows.add(row);
      }
      return rows;
    }

    private static @Nullable Object toSql(Value value) {
      if (value.isNull()) {
        return null;
      }
      if (value.isString()) {
        return value.asString();
      }
      if (value.fitsInLong()) {
        return value.asLong();
      }
      return value.isNumber() ? value.asDouble() : Bytes.of(value);
    }
  }

  record ExactInteger(String digits) {}
}
