package dev.pluginhost;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noFields;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import jakarta.inject.Inject;
import java.nio.file.Files;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("dev.pluginhost");

  @Test
  void packagesHaveNoCycles() {
    slices().matching("dev.pluginhost.(*)..").should().beFreeOfCycles().check(PRODUCT);
  }

  @Test
  void noStageOfACallKnowsAnEarlierOne() {
    List<String> stages =
        Stream.of(
                "endpoint",
                "project",
                "permission",
                "hooks",
                "catalogue",
                "supervisor",
                "connection",
                "transport")
            .map(stage -> "dev.pluginhost." + stage + "..")
            .toList();
    for (int i = 1; i < stages.size(); i++) {
      noClasses()
          .that()
          .resideInAPackage(stages.get(i))
          .should()
          .dependOnClassesThat()
          .resideInAnyPackage(stages.subList(0, i).toArray(String[]::new))
          .check(PRODUCT);
    }
  }

  @Test
  void theSupervisorDoesNoInputOrOutputAndHasNoClockOfItsOwn() {
    noClasses()
        .that()
        .resideInAPackage("dev.pluginhost.upstream.supervisor..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("java.io..", "java.nio.channels..", "java.net..", "org.eclipse.jetty..")
        .orShould()
        .dependOnClassesThat()
        .belongToAnyOf(Files.class, System.class, Thread.class, ThreadLocalRandom.class)
        .orShould()
        .callMethod(Instant.class, "now")
        .check(PRODUCT);
  }

  @Test
  void builtInTransportsAreReachedOnlyThroughTheSpi() {
    noClasses()
        .that()
        .resideInAnyPackage(
            "dev.pluginhost.upstream.connection..",
            "dev.pluginhost.upstream.supervisor..",
            "dev.pluginhost.project..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("dev.pluginhost.upstream.transport..")
        .check(PRODUCT);
  }

  @Test
  void theApiNeedsOnlyTheJdk() {
    noClasses()
        .that()
        .resideInAPackage("dev.pluginhost.api..")
        .should()
        .dependOnClassesThat()
        .resideOutsideOfPackages("dev.pluginhost.api..", "java..", "org.jspecify..")
        .check(PRODUCT);
  }

  @Test
  void graalStaysInTheWorker() {
    noClasses()
        .that()
        .resideOutsideOfPackages("dev.pluginhost.runtime..", "dev.pluginhost.plugin.js.worker..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("org.graalvm..")
        .check(PRODUCT);
  }

  @Test
  void dependenciesComeThroughConstructors() {
    noFields()
        .should()
        .beAnnotatedWith(Inject.class)
        .orShould()
        .beAnnotatedWith(com.google.inject.Inject.class)
        .check(PRODUCT);
  }

  @Test
  void everyLoggerMasksSecrets() {
    noClasses()
        .that()
        .resideOutsideOfPackage("dev.pluginhost.base.masking..")
        .should()
        .dependOnClassesThat()
        .haveFullyQualifiedName("org.slf4j.LoggerFactory")
        .check(PRODUCT);
  }
}
