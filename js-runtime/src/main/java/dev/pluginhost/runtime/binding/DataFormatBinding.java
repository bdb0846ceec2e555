package dev.pluginhost.runtime.binding;

import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.dataformat.toml.TomlMapper;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import java.io.IOException;
import java.util.List;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.schema.CoreSchema;

/** The parsers that Bun has built in. Each gives JSON text, which crosses fastest. */
final class DataFormatBinding implements Binding {
  private static final JsonMapper LENIENT_JSON =
      JsonMapper.builder()
          .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS, JsonReadFeature.ALLOW_TRAILING_COMMA)
          .build();

  @Exposed
  String parseJsonc(String text) throws IOException {
    return LENIENT_JSON.readTree(text).toString();
  }

  @Exposed
  String parseToml(String text) throws IOException {
    return new TomlMapper().readTree(text).toString();
  }

  /** Several documents make an array. */
  @Exposed
  String parseYaml(String text) throws IOException {
    LoadSettings settings =
        LoadSettings.builder().setSchema(new CoreSchema()).setAllowDuplicateKeys(true).build();
    List<Object> documents = Lists.newArrayList(new Load(settings).loadAllFromString(text));
    return LENIENT_JSON.writeValueAsString(
        documents.size() > 1 ? documents : Iterables.getFirst(documents, null));
  }
}
