package dev.pluginhost.cli.doctor;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Ascii;
import dev.pluginhost.base.json.Json;

/** One line of the report. {@code remedy} is empty if there is nothing to mend. */
public record Finding(Verdict verdict, String subject, String detail, String remedy) {
  /** Only a fault makes the command fail. */
  public enum Verdict {
    OK,
    WARNING,
    FAULT;

    public String label() {
      return Ascii.toLowerCase(name());
    }
  }

  public static Finding ok(String subject, String detail) {
    return new Finding(Verdict.OK, subject, detail, "");
  }

  public static Finding warning(String subject, String detail, String remedy) {
    return new Finding(Verdict.WARNING, subject, detail, remedy);
  }

  public static Finding fault(String subject, String detail, String remedy) {
    return new Finding(Verdict.FAULT, subject, detail, remedy);
  }

  public boolean isFault() {
    return verdict == Verdict.FAULT;
  }

  public ObjectNode toJson() {
    return Json.object()
        .put("verdict", verdict.label())
        .put("subject", subject)
        .put("detail", detail)
        .put("remedy", remedy);
  }
}
