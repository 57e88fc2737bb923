package wavesmith.generator.rules;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Turns {@code src/main/rules/PACKAGE/some-name.rules} into the class {@code PACKAGE.SomeNameRules} of the compiler. */
public final class RuleCompiler {
    private static final String SUFFIX = ".rules";

    private RuleCompiler() {}

    /** Throws {@link IllegalArgumentException}, naming file and line, if a rule is faulty. */
    public static void generate(Path module, Path out) throws IOException {
        Path root = module.resolve("src/main/rules");
        List<Path> paths;
        try (Stream<Path> tree = Files.walk(root)) {
            paths = tree.filter(path -> path.toString().endsWith(SUFFIX))
                    .sorted()
                    .toList();
        }
        List<Path> unused = new ArrayList<>(paths);
        for (Path path : paths) {
            if (Files.readAllLines(path).stream().anyMatch(line -> line.startsWith("extends "))) {
                RuleFile file = RuleFile.read(module, path);
                unused.removeAll(file.files());
                write(file, root.relativize(path), out);
            }
        }
        if (!unused.isEmpty()) {
            throw new IllegalArgumentException(
                    unused.getFirst().getFileName() + ":1: the file has no 'extends' line, and no other includes it");
        }
    }

    private static void write(RuleFile file, Path relative, Path out) throws IOException {
        StringBuilder packageName = new StringBuilder("wavesmith.compiler");
        for (int i = 0; i < relative.getNameCount() - 1; i++) {
            packageName.append('.').append(relative.getName(i));
        }
        StringBuilder className = new StringBuilder();
        for (String word : relative.getFileName().toString().split("[-.]", -1)) {
            className.append(Character.toUpperCase(word.charAt(0))).append(word, 1, word.length());
        }
        Path directory =
                Files.createDirectories(out.resolve(packageName.toString().replace('.', '/')));
        String source = MatcherClass.write(file, packageName.toString(), className.toString());
        Files.writeString(directory.resolve(className + ".java"), source);
    }
}
