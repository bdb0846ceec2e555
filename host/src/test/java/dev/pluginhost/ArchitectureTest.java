package dev.pluginhost;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noFields;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import jakarta.inject.Inject;
import java.nio.file.Files;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("dev.pluginhost");

  /** Embedding is a part of the layer "app", under the name that it was released with. */
  private static final List<String> LAYERS =
      List.of(
          "base",
          "protocol",
          "config",
          "upstream",
          "plugin",
          "project",
          "serve",
          "[app|embed]",
          "cli");

  @Test
  void eachLayerUsesOnlyThoseBeforeIt() {
    requireOrder(LAYERS);
  }

  @Test
  void everyClassOfTheHostIsInALayer() {
    classes()
        .that()
        .resideOutsideOfPackages(packages(List.of("api", "runtime", "sdk", "testkit")))
        .should()
        .resideInAnyPackage(packages(LAYERS))
        .check(PRODUCT);
  }

  @Test
  void packagesHaveNoCycles() {
    slices().matching("dev.pluginhost.(**)").should().beFreeOfCycles().check(PRODUCT);
  }

  @Test
  void insideALayerNoStageOfACallKnowsAnEarlierOne() {
    requireOrder(List.of("upstream.transport", "upstream.connection", "upstream.supervisor"));
    requireOrder(List.of("project.catalogue", "project.permission"));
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

  /** In a package, the host's own JVM does not have the engine's jar. */
  @Test
  void whatTheHostUsesOfTheRuntimeNeedsNoEngine() {
    DescribedPredicate<JavaClass> inHost =
        JavaClass.Predicates.resideOutsideOfPackages(
            "dev.pluginhost.runtime..", "dev.pluginhost.plugin.js.worker..");
    noClasses()
        .that()
        .resideInAPackage("dev.pluginhost.runtime..")
        .and(
            DescribedPredicate.describe(
                "the host uses",
                type ->
                    type.getDirectDependenciesToSelf().stream()
                        .anyMatch(use -> inHost.test(use.getOriginClass()))))
        .should()
        .transitivelyDependOnClassesThat()
        .resideInAnyPackage("org.graalvm..", "com.oracle..", "com.caoccao..", "org.sqlite..")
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

  private static void requireOrder(List<String> names) {
    for (int i = 0; i < names.size() - 1; i++) {
      noClasses()
          .that()
          .resideInAnyPackage(packages(names.subList(i, i + 1)))
          .should()
          .dependOnClassesThat()
          .resideInAnyPackage(packages(names.subList(i + 1, names.size())))
          .check(PRODUCT);
    }
  }

  private static String[] packages(List<String> names) {
    return names.stream().map(name -> "dev.pluginhost." + name + "..").toArray(String[]::new);
  }
}
