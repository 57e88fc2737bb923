package wavesmith.cli;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.fields;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(location -> !location.contains("/test-classes/") && !location.contains("/test/"))
            .importPackages("wavesmith.isa", "wavesmith.compiler", "wavesmith.emulator", "wavesmith.cli");

    @Test
    void modulesDependOneWay() {
        layeredArchitecture()
                .consideringOnlyDependenciesInLayers()
                .layer("isa")
                .definedBy("wavesmith.isa..")
                .layer("compiler")
                .definedBy("wavesmith.compiler..")
                .layer("emulator")
                .definedBy("wavesmith.emulator..")
                .layer("cli")
                .definedBy("wavesmith.cli..")
                .whereLayer("cli")
                .mayNotBeAccessedByAnyLayer()
                .whereLayer("compiler")
                .mayOnlyBeAccessedByLayers("cli")
                .whereLayer("emulator")
                .mayOnlyBeAccessedByLayers("cli")
                .check(PRODUCT);
    }

    @Test
    void packagesFormNoCycle() {
        slices().matching("wavesmith.(**)").should().beFreeOfCycles().check(PRODUCT);
    }

    @Test
    void theCommandIsBuiltOnThePublicApiAndTheReport() {
        noClasses()
                .that()
                .resideInAPackage("wavesmith.cli..")
                .should()
                .dependOnClassesThat(resideInAnyPackage("wavesmith.compiler.*..", "wavesmith.emulator.*..")
                        .and(resideOutsideOfPackage("wavesmith.compiler.report")))
                .check(PRODUCT);
    }

    /** No compile or launch needs a program. */
    @Test
    void onlyTheHipDriverStartsOtherPrograms() {
        noClasses()
                .that()
                .resideOutsideOfPackage("wavesmith.cli.cc")
                .should()
                .dependOnClassesThat()
                .belongToAnyOf(Process.class, ProcessBuilder.class)
                .check(PRODUCT);
    }

    /** The native build has no such API, and substitutes that one class. */
    @Test
    void onlyTheBridgeToCUsesForeignMemory() {
        noClasses()
                .that()
                .doNotHaveSimpleName("CBridge")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("java.lang.foreign")
                .check(PRODUCT);
    }

    @Test
    void noStaticFieldCanBeAssigned() {
        fields().that().areStatic().should().beFinal().check(PRODUCT);
    }

    /** Each program's entry point is its Main. */
    @Test
    void noTwoClassesHaveOneName() throws IOException {
        List<String> names = mainSources().stream()
                .map(file -> file.getFileName().toString())
                .filter(name -> !name.matches("Main.java|.*-info.java"))
                .toList();
        assertThat(names).contains("Compiler.java").doesNotHaveDuplicates();
    }

    /** Such a test would silently take a side for every processor that is added later. */
    @Test
    void noCodeSinglesOutOneGeneration() throws IOException {
        for (Path file : mainSources()) {
            assertThat(Files.readAllLines(file))
                    .as("%s should ask for a Feature", file)
                    .noneMatch(line -> line.contains("== Generation.") || line.contains("!= Generation."));
        }
    }

    private static List<Path> mainSources() throws IOException {
        List<Path> sources = new ArrayList<>();
        for (String module : List.of("isa", "compiler", "emulator", "cli", "generator", "testing", "bench/jvm")) {
            try (Stream<Path> files = Files.walk(Path.of("..", module, "src/main/java"))) {
                files.filter(file -> file.toString().endsWith(".java")).forEach(sources::add);
            }
        }
        return sources;
    }
}
