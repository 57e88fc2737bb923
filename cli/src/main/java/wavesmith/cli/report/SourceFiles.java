package wavesmith.cli.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds the text of the files that debug locations name. A path is tried in each folder as it stands, and then with ever
 * fewer of its leading parts, since IR is often explained far from where it was made.
 */
public record SourceFiles(List<Path> folders) {
    private static final long LARGEST = 8 << 20;
    private static final int LONGEST_PATH = 4096;

    @Nullable
    String find(String path) {
        for (String rest = path; !rest.isEmpty() && rest.length() <= LONGEST_PATH; rest = withoutFirstPart(rest)) {
            for (Path folder : folders) {
                String text = read(folder, rest);
                if (text != null) {
                    return text;
                }
            }
        }
        return null;
    }

    private static String withoutFirstPart(String path) {
        int separator = path.replace('\\', '/').indexOf('/');
        return separator < 0 ? "" : path.substring(separator + 1);
    }

    /** A device or a pipe may never end, and neither may the files of /proc, which claim to be empty. */
    private static @Nullable String read(Path folder, String name) {
        try {
            Path file = folder.resolve(name);
            if (!Files.isRegularFile(file) || Files.size(file) == 0 || Files.size(file) > LARGEST) {
                return null;
            }
            String text = new String(Files.readAllBytes(file), UTF_8);
            return text.indexOf(0) < 0 ? text : null;
        } catch (IOException | InvalidPathException unreadable) {
            return null;
        }
    }
}
