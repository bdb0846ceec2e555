package dev.pluginhost.base.platform;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.json.Json;
import java.io.CharConversionException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Optional;

/** A stored JSON object whose {@code version} field names its format. */
public record VersionedFile(Path path, int version) {
  /**
   * The content, or nothing if there is no file.
   *
   * @throws IOException naming the file, if it is damaged or in another format
   */
  public Optional<ObjectNode> read() throws IOException {
    JsonNode content;
    try {
      content = Json.parse(Files.readAllBytes(path));
    } catch (NoSuchFileException absent) {
      return Optional.empty();
    } catch (JsonProcessingException | CharConversionException e) {
      throw new IOException(path + " is damaged: it is not JSON", e);
    }
    if (!(content instanceof ObjectNode object) || !content.path("version").isInt()) {
      throw new IOException(path + " is damaged: it has no format version");
    }
    if (content.path("version").intValue() != version) {
      throw new IOException(
          "%s has format %s, and this release reads format %s"
              .formatted(path, content.path("version").asText(), version));
    }
    return Optional.of(object);
  }

  public void write(ObjectNode content) throws IOException {
    PrivateFiles.write(path, bytes(content));
  }

  public void createIfAbsent(ObjectNode content) throws IOException {
    PrivateFiles.createIfAbsent(path, bytes(content));
  }

  private byte[] bytes(ObjectNode content) {
    return Json.bytes(Json.object().put("version", version).setAll(content));
  }
}
