package dev.pluginhost.runtime.modules;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FileUrlsTest {
  @ParameterizedTest
  @CsvSource({
    "file:///C:/First%20Last/%C3%A9.js, C:\\First Last\\é.js",
    "file://C:\\First Last\\a+b 5%.js, C:\\First Last\\a+b 5%.js",
    "file:/c:/a.js#part, c:\\a.js",
    "file://localhost/C:/a.js, C:\\a.js",
    "file://server/share/a.js, \\\\server\\share\\a.js",
    "file://\\\\server\\share\\a.js, \\\\server\\share\\a.js"
  })
  void namesDrivesAndSharesOnWindows(String url, String path) {
    assertThat(FileUrls.toPath(url, true)).isEqualTo(path);
  }

  @Test
  void namesOnlyThisMachineElsewhere() {
    assertThat(FileUrls.toPath("file://localhost/a%20b/é.js", false)).isEqualTo("/a b/é.js");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> FileUrls.toPath("file://server/a.js", false));
  }
}
