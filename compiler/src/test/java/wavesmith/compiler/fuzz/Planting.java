package wavesmith.compiler.fuzz;

import java.io.File;
import java.io.IOException;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import wavesmith.generator.rules.RuleCompiler;

/**
 * Shows that random kernels find faults. Each {@link PlantedFault} goes into a copy of its file, whose classes are loaded
 * ahead of the compiler's own.
 */
public final class Planting {
    private static final int SEEDS = 5000;
    private static final String CLASS_PATH = System.getProperty("java.class.path");

    private Planting() {}

    /** The arguments are the compiler's module, and a folder to work in. */
    public static void main(String[] arguments) throws IOException, ReflectiveOperationException {
        Path work = Files.createDirectories(Path.of(arguments[1]));
        int found = 0;
        for (PlantedFault fault : PlantedFault.ALL) {
            Path classes = build(fault, Path.of(arguments[0]), Files.createTempDirectory(work, "planted"));
            Optional<String> report = search(classes);
            System.out.println(fault.name() + "\n  " + report.orElse("NOT FOUND in " + SEEDS + " kernels"));
            found += report.isPresent() ? 1 : 0;
        }
        System.out.println(found + " of " + PlantedFault.ALL.size() + " planted faults found");
        System.exit(found == PlantedFault.ALL.size() ? 0 : 1);
    }

    /** What goes wrong for a seed, if anything, with the compiler that this class was loaded with. */
    public static Optional<String> attempt(int seed) {
        String target = Campaign.TARGETS.get(seed % Campaign.TARGETS.size());
        return new Trial(target, seed)
                .fault(Contender.WAVESMITH)
                .map(fault -> "seed " + seed + " on " + target + ": " + fault.summary());
    }

    private static Path build(PlantedFault fault, Path module, Path folder) throws IOException {
        boolean isRule = fault.file().endsWith(".rules");
        if (isRule) {
            for (Path file : filesBelow(module.resolve("src/main/rules"))) {
                write(folder.resolve(module.relativize(file)), Files.readString(file));
            }
            // The rule compiler reads the signatures of operations here.
            String operations = "src/main/java/wavesmith/compiler/ir/Op.java";
            write(folder.resolve(operations), Files.readString(module.resolve(operations)));
        }
        Path planted = write(folder.resolve("src/main").resolve(fault.file()), fault.plantedIn(module));
        if (isRule) {
            RuleCompiler.generate(folder, folder.resolve("generated"));
        }
        Path classes = folder.resolve("classes");
        List<String> words = new ArrayList<>(List.of("-proc:none", "-cp", CLASS_PATH, "-d", classes.toString()));
        (isRule ? filesBelow(folder.resolve("generated")) : List.of(planted))
                .forEach(file -> words.add(file.toString()));
        if (ToolProvider.findFirst("javac").orElseThrow().run(System.out, System.err, words.toArray(String[]::new))
                != 0) {
            throw new IllegalStateException("the fault '" + fault.name() + "' does not compile");
        }
        return classes;
    }

    private static List<Path> filesBelow(Path folder) throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            return files.filter(Files::isRegularFile).toList();
        }
    }

    private static Path write(Path file, String text) throws IOException {
        Files.createDirectories(file.getParent());
        return Files.writeString(file, text);
    }

    /** A failure counts only if the true compiler passes the same seed. */
    private static Optional<String> search(Path classes) throws IOException, ReflectiveOperationException {
        List<URL> path = new ArrayList<>(List.of(classes.toUri().toURL()));
        for (String entry : CLASS_PATH.split(File.pathSeparator, -1)) {
            path.add(Path.of(entry).toUri().toURL());
        }
        try (URLClassLoader loader =
                new URLClassLoader(path.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
            Method faulty = loader.loadClass(Planting.class.getName()).getMethod("attempt", int.class);
            for (int seed = 0; seed < SEEDS; seed++) {
                Optional<?> report = (Optional<?>) faulty.invoke(null, seed);
                if (report.isPresent() && attempt(seed).isEmpty()) {
                    return report.map(Object::toString);
                }
            }
        }
        return Optional.empty();
    }
}
