package wavesmith.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.io.IOException;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import picocli.CommandLine;
import wavesmith.cli.io.Console;

/** What each release offered is still there, and what users stored with it still works. A release's folder never changes. */
class ReleasesTest {
    private static final Path RELEASES = Path.of("src/test/resources/releases").toAbsolutePath();
    private static final List<String> PUBLIC_PACKAGES = List.of("wavesmith.compiler", "wavesmith.emulator");
    private static final String INTERFACE = "interface.txt";

    /** CHANGELOG.md has the upgrade step for each. */
    private static final List<String> WITHDRAWN = List.of("wavesmith server");

    private static List<Path> stored(String ending) throws IOException {
        try (Stream<Path> files = Files.walk(RELEASES)) {
            return files.filter(file -> file.toString().endsWith(ending))
                    .sorted()
                    .toList();
        }
    }

    static List<Path> launchFiles() throws IOException {
        return stored(".json");
    }

    @ParameterizedTest
    @MethodSource("launchFiles")
    void aStoredLaunchFileGivesWhatItExpects(Path file) {
        Invocation result = Invocation.in(RELEASES, "run", file.toString());
        assertThat(result.err()).isEmpty();
        assertThat(result.out()).contains("as expected");
        assertThat(result.status()).isZero();
    }

    static List<Path> codeObjects() throws IOException {
        return stored(".hsaco");
    }

    @ParameterizedTest
    @MethodSource("codeObjects")
    void aStoredCodeObjectPassesTheCheck(Path file) {
        assertThat(Invocation.in(RELEASES, "check", "--strict", file.toString()))
                .isEqualTo(new Invocation(0, "", ""));
    }

    /** Both ways: nothing is taken away, and nothing is offered by accident. */
    @Test
    void theInterfaceIsWhatTheReleasesHaveListed() throws IOException {
        Set<String> listed = new TreeSet<>();
        for (Path file : stored(INTERFACE)) {
            listed.addAll(Files.readAllLines(file));
        }
        listed.removeIf(name -> WITHDRAWN.stream().anyMatch(name::startsWith));
        Set<String> offered = new TreeSet<>();
        addOptions(new Main(new Console(System.in, System.out, System.err, RELEASES)).commandsFor(), offered);
        for (JavaClass type : new ClassFileImporter().importPackages(PUBLIC_PACKAGES)) {
            if (PUBLIC_PACKAGES.contains(type.getPackageName())) {
                addMembers(type.reflect(), offered);
            }
        }
        assertThat(offered).containsExactlyElementsOf(listed);
    }

    private static void addOptions(CommandLine command, Set<String> offered) {
        String name = command.getCommandSpec().qualifiedName();
        offered.add(name);
        command.getCommandSpec().optionsMap().keySet().forEach(option -> offered.add(name + " " + option));
        command.getSubcommands().values().forEach(subcommand -> addOptions(subcommand, offered));
    }

    private static void addMembers(Class<?> type, Set<String> offered) {
        if (!Modifier.isPublic(type.getModifiers())) {
            return;
        }
        Stream.of(
                        Stream.of(type.toGenericString() + " extends "
                                + type.getSuperclass().getName()),
                        Arrays.stream(type.getDeclaredFields()).map(Field::toGenericString),
                        Arrays.stream(type.getDeclaredConstructors()).map(Executable::toGenericString),
                        Arrays.stream(type.getDeclaredMethods()).map(Executable::toGenericString))
                .flatMap(lines -> lines)
                .filter(line -> line.startsWith("public"))
                .forEach(line -> offered.add(line.replaceAll("\\bjava\\.[a-z.]+", "")));
    }
}
