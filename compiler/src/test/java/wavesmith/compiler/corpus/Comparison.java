package wavesmith.compiler.corpus;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.Compiler;
import wavesmith.compiler.Source;
import wavesmith.emulator.EmulationException;
import wavesmith.emulator.Emulator;
import wavesmith.isa.object.CodeObject;
import wavesmith.isa.object.MetadataNode;
import wavesmith.testing.CorpusModule;
import wavesmith.testing.LlvmTool;

/** Runs LLVM's code and Wavesmith's for the kernels that have no expected values, on the same inputs, and compares memory. */
public final class Comparison {
    /**
     * The IR lets a compiler fuse a product with a sum, and divide to 2.5 units in the last place. A kernel that subtracts or
     * takes powers of such results magnifies the difference. This is relative to the value, or to 1 for a smaller one.
     */
    private static final double TOLERANCE = 1e-4;

    private enum Verdict {
        SAME("same bits"),
        CLOSE("within the tolerance"),
        AGREES_WHERE_DEFINED("agree once undefined values are zero"),
        DIFFERS("differ"),
        WRITES_NOTHING("write nothing"),
        DOES_NOT_END("do not run to the end in LLVM's code");

        final String text;

        Verdict(String text) {
            this.text = text;
        }
    }

    private record Pair(Emulator llvms, Emulator ours) {}

    private record Outcome(Verdict verdict, String detail) {}

    private final CorpusModule module;
    private final String ir;
    private final Pair objects;
    private @Nullable Pair withoutUndefinedValues;

    private Comparison(CorpusModule module) throws IOException {
        this.module = module;
        this.ir = Files.readString(module.ir());
        this.objects = new Pair(Emulator.load(module.llvmObject()), compile(ir));
    }

    /** The arguments are the corpus folder and one or more targets. */
    public static void main(String[] arguments) throws IOException {
        boolean agrees = true;
        for (String target : List.of(arguments).subList(1, arguments.length)) {
            for (String suite : List.of("darktable", "hashcat")) {
                Map<Verdict, Integer> counts = new EnumMap<>(Verdict.class);
                for (CorpusModule module : CorpusModule.of(Path.of(arguments[0]), target, suite)) {
                    new Comparison(module).compareKernels(counts);
                }
                StringBuilder line = new StringBuilder(target + " " + suite + ": ");
                line.append(counts.values().stream().mapToInt(count -> count).sum())
                        .append(" kernels");
                counts.forEach((verdict, count) -> line.append(", " + count + " " + verdict.text));
                System.out.println(line);
                agrees &= !counts.containsKey(Verdict.DIFFERS);
            }
        }
        System.exit(agrees ? 0 : 1);
    }

    private Emulator compile(String text) {
        return Emulator.load(Compiler.forTarget(module.target())
                .compile(Source.of(module.name(), text))
                .codeObject());
    }

    private void compareKernels(Map<Verdict, Integer> counts) {
        for (MetadataNode.Mapping kernel :
                CodeObject.read(module.llvmObject()).metadata().mappings("amdhsa.kernels")) {
            Outcome outcome = compare(kernel);
            counts.merge(outcome.verdict, 1, Integer::sum);
            if (outcome.verdict.compareTo(Verdict.DIFFERS) >= 0) {
                System.out.printf("  %s %s: %s%n", module, kernel.text(".name"), outcome.detail);
            }
        }
    }

    /** Takes the first inputs on which LLVM's code runs to the end and changes memory. */
    private Outcome compare(MetadataNode.Mapping kernel) {
        Stream<Inputs> attempts = module.suite().equals("hashcat")
                ? Stream.of(HashInputs.of(kernel, objects.llvms))
                : PhotoInputs.attempts(kernel);
        Outcome idle = null;
        for (Iterator<Inputs> each = attempts.iterator(); each.hasNext(); ) {
            Inputs inputs = each.next();
            List<int[]> expected;
            try {
                expected = inputs.run(objects.llvms);
            } catch (EmulationException fault) {
                idle = idle != null ? idle : new Outcome(Verdict.DOES_NOT_END, "LLVM's code fails: " + fault.reason());
                continue;
            }
            Outcome outcome = judge(inputs, expected, objects.ours);
            if (outcome.verdict == Verdict.DIFFERS) {
                return judgeWhereDefined(inputs);
            } else if (inputs.isChangedIn(expected)) {
                return outcome;
            }
            idle = new Outcome(Verdict.WRITES_NOTHING, "writes nothing");
        }
        return Objects.requireNonNull(idle);
    }

    /** Some kernels store a vector with a lane that they never set. Both compilers then get IR in which it is zero. */
    private Outcome judgeWhereDefined(Inputs inputs) {
        if (withoutUndefinedValues == null) {
            String defined =
                    ir.replaceAll("(?m)(?<!addrspace\\(3\\) global .{1,99})\\b(undef|poison)\\b", "zeroinitializer");
            withoutUndefinedValues =
                    new Pair(Emulator.load(LlvmTool.compile(module.target(), defined)), compile(defined));
        }
        Outcome outcome = judge(inputs, inputs.run(withoutUndefinedValues.llvms), withoutUndefinedValues.ours);
        return outcome.verdict == Verdict.DIFFERS ? outcome : new Outcome(Verdict.AGREES_WHERE_DEFINED, outcome.detail);
    }

    private static Outcome judge(Inputs inputs, List<int[]> expected, Emulator ours) {
        List<int[]> actual;
        try {
            actual = inputs.run(ours);
        } catch (EmulationException fault) {
            return new Outcome(Verdict.DIFFERS, fault.getMessage());
        }
        double worst = -1;
        String detail = "";
        for (int i = 0; i < expected.size(); i++) {
            Inputs.Buffer buffer = inputs.buffers().get(i);
            for (int word = 0; word < buffer.words().length; word++) {
                int theirs = expected.get(i)[word];
                int mine = actual.get(i)[word];
                double error =
                        mine == theirs ? -1 : buffer.holdsFloats() ? error(theirs, mine) : Double.POSITIVE_INFINITY;
                if (error > worst) {
                    worst = error;
                    detail = "word %d of argument %d is 0x%08x (%s), but in LLVM's 0x%08x (%s)"
                            .formatted(
                                    word,
                                    buffer.position(),
                                    mine,
                                    Float.intBitsToFloat(mine),
                                    theirs,
                                    Float.intBitsToFloat(theirs));
                }
            }
        }
        return new Outcome(worst < 0 ? Verdict.SAME : worst <= TOLERANCE ? Verdict.CLOSE : Verdict.DIFFERS, detail);
    }

    private static double error(int expectedBits, int actualBits) {
        double expected = Float.intBitsToFloat(expectedBits);
        double actual = Float.intBitsToFloat(actualBits);
        if (Double.isNaN(expected) && Double.isNaN(actual)) {
            return 0;
        }
        double error = Math.abs(expected - actual) / Math.max(1, Math.abs(expected));
        return Double.isNaN(error) ? Double.POSITIVE_INFINITY : error;
    }
}
