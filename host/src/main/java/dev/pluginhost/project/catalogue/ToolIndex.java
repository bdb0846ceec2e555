package dev.pluginhost.project.catalogue;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Splitter;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Ranks tools for a query by Okapi BM25, over their names, descriptions and parameters. */
public final class ToolIndex {
  private static final double K1 = 1.2;
  private static final double B = 0.75;
  private static final int NAME_WEIGHT = 3;
  private static final int MAX_QUERY_WORDS = 64;

  private static final Splitter WORDS = Splitter.onPattern("[^\\p{L}\\p{N}]+").omitEmptyStrings();

  /** Inside camelCase, and around each character of a script that has no spaces. */
  private static final Pattern BOUNDARY =
      Pattern.compile("(?<=\\p{Ll})(?=\\p{Lu})|(?<=\\p{IsHan})|(?=\\p{IsHan})");

  private record Document(JsonNode tool, Multiset<String> words) {}

  private final List<Document> documents = new ArrayList<>();
  private final Multiset<String> documentFrequency = HashMultiset.create();
  private final double averageLength;

  public ToolIndex(Iterable<JsonNode> tools) {
    for (JsonNode tool : tools) {
      Multiset<String> words = HashMultiset.create();
      words(tool.path("name").asText()).forEach(word -> words.add(word, NAME_WEIGHT));
      Stream.concat(
              Stream.of(tool.path("title").asText(), tool.path("description").asText()),
              tool.at("/inputSchema/properties").propertyStream().map(Map.Entry::getKey))
          .flatMap(ToolIndex::words)
          .forEach(words::add);
      documents.add(new Document(tool, words));
      documentFrequency.addAll(words.elementSet());
    }
    averageLength =
        documents.stream().mapToInt(document -> document.words().size()).average().orElse(1);
  }

  /** The best first; equal scores keep the order of the list. */
  public List<JsonNode> search(String query, int limit) {
    List<String> terms = words(query).distinct().limit(MAX_QUERY_WORDS).toList();
    return documents.stream()
        .map(
            document ->
                Map.entry(
                    document.tool(),
                    terms.stream().mapToDouble(term -> score(term, document)).sum()))
        .filter(hit -> hit.getValue() > 0)
        .sorted(Map.Entry.comparingByValue(Comparator.reverseOrder()))
        .limit(limit)
        .map(Map.Entry::getKey)
        .toList();
  }

  private double score(String term, Document document) {
    int frequency = document.words().count(term);
    int holders = documentFrequency.count(term);
    double rarity = Math.log(1 + (documents.size() - holders + 0.5) / (holders + 0.5));
    return rarity
        * frequency
        * (K1 + 1)
        / (frequency + K1 * (1 - B + B * document.words().size() / averageLength));
  }

  private static Stream<String> words(String text) {
    return WORDS
        .splitToStream(BOUNDARY.matcher(text).replaceAll(" "))
        .map(word -> singular(word.toLowerCase(Locale.ROOT)));
  }

  /** Enough stemming for "files" to find "file" and "entities" "entity". */
  private static String singular(String word) {
    if (word.length() <= 3 || !word.endsWith("s") || word.endsWith("ss")) {
      return word;
    }
    return word.endsWith("ies")
        ? word.substring(0, word.length() - 3) + "y"
        : word.substring(0, word.length() - 1);
  }
}
