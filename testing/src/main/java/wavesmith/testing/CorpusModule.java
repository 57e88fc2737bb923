package wavesmith.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** A module of the corpus that {@code bench/corpus.py} builds: its IR, with LLVM's code object beside it. */
public record CorpusModule(String target, String suite, Path ir) {
    public static final List<String> SUITES = List.of("piglit", "darktable", "hashcat", "triton");

    /** Returns a suite's modules by name; none if the target has no such suite. */
    public static List<CorpusModule> of(Path corpus, String target, String suite) {
        try (Stream<Path> files = Files.list(corpus.resolve(target).resolve(suite))) {
            return files.filter(file -> file.toString().endsWith(".ll"))
                    .sorted()
                    .map(file -> new CorpusModule(target, suite, file))
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public String name() {
        return ir.getFileName().toString().replaceFirst("\\.ll$", "");
    }

    public byte[] llvmObject() {
        try {
            return Files.readAllBytes(ir.resolveSibling(name() + ".llc.hsaco"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public String toString() {
        return target + "/" + suite + "/" + name();
    }
}
