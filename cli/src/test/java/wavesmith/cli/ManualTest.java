package wavesmith.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The manual's pages lead to each other. */
class ManualTest {
    private static final Path DOCS = Path.of("../docs");
    private static final Path INDEX = DOCS.resolve("README.md");

    private static List<Path> chapters() throws IOException {
        try (Stream<Path> files = Files.walk(DOCS)) {
            return files.filter(file -> file.toString().endsWith(".md")).toList();
        }
    }

    static List<Path> pages() throws IOException {
        List<Path> pages = new ArrayList<>(chapters());
        pages.addAll(
                List.of(Path.of("../README.md"), Path.of("../CHANGELOG.md"), Path.of("../examples/hip/README.md")));
        return pages;
    }

    @ParameterizedTest
    @MethodSource("pages")
    void linksLeadSomewhere(Path page) throws IOException {
        for (String link : linksOf(page)) {
            String[] parts = link.split("#", 2);
            Path target = parts[0].isEmpty() ? page : page.resolveSibling(parts[0]);
            assertThat(target).as(link).exists();
            if (parts.length > 1) {
                assertThat(anchorsOf(target)).as(link).contains(parts[1]);
            }
        }
    }

    @Test
    void theIndexListsEveryPage() throws IOException {
        List<Path> listed = new ArrayList<>(List.of(INDEX));
        linksOf(INDEX).forEach(link -> listed.add(DOCS.resolve(link)));
        assertThat(listed).containsAll(chapters());
    }

    private static List<String> linksOf(Path page) throws IOException {
        return matches("]\\((?!https?:)([^) ]+)\\)", page).toList();
    }

    private static List<String> anchorsOf(Path page) throws IOException {
        return matches("(?m)^#+ (.*)$", page)
                .map(title -> title.toLowerCase(Locale.ROOT)
                        .replaceAll("[^\\w -]", "")
                        .replace(' ', '-'))
                .toList();
    }

    private static Stream<String> matches(String pattern, Path page) throws IOException {
        String prose = Files.readString(page).replaceAll("(?s)```.*?```", "");
        return Pattern.compile(pattern).matcher(prose).results().map(match -> match.group(1));
    }
}
