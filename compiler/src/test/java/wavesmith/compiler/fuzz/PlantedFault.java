package wavesmith.compiler.fuzz;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A mistake that someone could make in the compiler, as one substitution in a file below {@code src/main}. */
record PlantedFault(String name, String file, String right, String wrong) {
    private static final String JAVA = "java/wavesmith/compiler/";

    static final List<PlantedFault> ALL = List.of(
            new PlantedFault(
                    "rule: two arithmetic shifts merge past the width",
                    "rules/opt/bits.rules",
                    "(ashr32 x #(Math.min(31, a + b)))",
                    "(ashr32 x #((a + b) & 31))"),
            new PlantedFault(
                    "folder: a packed constant loses a half",
                    JAVA + "machine/operands/PackedSources.java",
                    "value.immediate() >>> 16 == low && ",
                    ""),
            new PlantedFault(
                    "lane masks: a compare in another block is trusted to leave inactive lanes clear",
                    JAVA + "machine/linearize/Masks.java",
                    " && mask.block() == builder.block()",
                    ""),
            new PlantedFault(
                    "spiller: cells far into the stack frame overlap",
                    JAVA + "machine/regalloc/ScratchArea.java",
                    "frameOffset + 4 * (cell - agprs)",
                    "frameOffset + 4 * Math.min(cell - agprs, 31)"),
            new PlantedFault(
                    "waits: a flat load is not counted as an access to LDS",
                    JAVA + "machine/finish/WaitInsertion.java",
                    "counters.lds.issue(UNORDERED, instruction.defs);",
                    ""));

    /** The file's text with the mistake in it. */
    String plantedIn(Path module) throws IOException {
        String text = Files.readString(module.resolve("src/main").resolve(file));
        int at = text.indexOf(right);
        if (at < 0 || at != text.lastIndexOf(right)) {
            throw new IllegalStateException(
                    "cannot plant the fault '" + name + "': " + file + " must hold '" + right + "' exactly once");
        }
        return text.replace(right, wrong);
    }
}
