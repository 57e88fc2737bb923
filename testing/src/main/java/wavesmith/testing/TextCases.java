package wavesmith.testing;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicContainer;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.DynamicTest;

/**
 * Tests that are text: an input, and the output expected of it. A file named {@code *.cases} holds any number of them.
 * With {@code WAVESMITH_UPDATE} set in the environment, the files get the actual outputs instead.
 *
 * <pre>
 * === what the case shows [options]
 * input
 * ---
 * expected output
 * </pre>
 */
public final class TextCases {
    private static final String START = "=== ";
    private static final String DIVIDER = "---\n";

    private record Case(String heading, String input, String expected) {
        static Case parse(String text) {
            int body = text.indexOf('\n') + 1;
            int divider = text.indexOf("\n" + DIVIDER) + 1;
            String heading = text.substring(START.length(), body - 1);
            return divider == 0
                    ? new Case(heading, text.substring(body).stripTrailing() + "\n", "")
                    : new Case(heading, text.substring(body, divider), text.substring(divider + DIVIDER.length()));
        }

        String run(BinaryOperator<String> subject) {
            String options =
                    heading.endsWith("]") ? heading.substring(heading.lastIndexOf('[') + 1, heading.length() - 1) : "";
            return subject.apply(options, input).stripTrailing();
        }
    }

    private TextCases() {}

    /** The cases in the test resources of a class's package. The subject maps options and input to the output. */
    public static Stream<DynamicNode> of(Class<?> test, BinaryOperator<String> subject) {
        Path folder = Path.of("src/test/resources", test.getPackageName().replace('.', '/'));
        List<DynamicNode> files = new ArrayList<>();
        try (Stream<Path> paths = Files.list(folder)) {
            for (Path file : paths.filter(path -> path.toString().endsWith(".cases"))
                    .sorted()
                    .toList()) {
                files.add(DynamicContainer.dynamicContainer(file.getFileName().toString(), tests(file, subject)));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        if (files.isEmpty()) {
            throw new IllegalArgumentException("no cases in " + folder);
        }
        return files.stream();
    }

    private static Stream<DynamicTest> tests(Path file, BinaryOperator<String> subject) throws IOException {
        if (System.getenv("WAVESMITH_UPDATE") != null) {
            List<String> updated = new ArrayList<>();
            for (Case each : read(file)) {
                updated.add(START + each.heading + "\n" + each.input + DIVIDER + each.run(subject) + "\n");
            }
            Files.writeString(file, String.join("\n", updated));
        }
        return read(file).stream()
                .map(each -> DynamicTest.dynamicTest(
                        each.heading,
                        () -> assertEquals(each.expected.stripTrailing(), each.run(subject), each.heading)));
    }

    private static List<Case> read(Path file) throws IOException {
        return Stream.of(Files.readString(file).split("(?m)^(?=" + START + ")"))
                .map(Case::parse)
                .toList();
    }
}
