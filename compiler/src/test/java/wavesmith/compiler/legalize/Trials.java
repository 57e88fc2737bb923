package wavesmith.compiler.legalize;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import wavesmith.compiler.Compiler;
import wavesmith.compiler.Source;
import wavesmith.emulator.Argument;
import wavesmith.emulator.Emulator;
import wavesmith.emulator.Launch;
import wavesmith.isa.Feature;
import wavesmith.isa.Target;

/**
 * Compiles expressions, runs them on seeded operands that differ between lanes and that do not, and compares the results
 * with Java's. The property {@code wavesmith.trials} multiplies the number of operands, and {@code wavesmith.targets} names targets for every trial.
 */
final class Trials {
    private static final List<String> TARGETS = List.of("gfx1100", "gfx942");

    static final List<String> GENERATIONS = List.of("gfx900", "gfx942", "gfx1030", "gfx1100", "gfx1201");
    private static final int SLOT_BYTES = 64;

    /** Every so many trials also run in lanes that are switched off. */
    private static final int WHOLE_WAVE_STRIDE = Integer.getInteger("wavesmith.stride", 11);

    private static final int SAMPLES = 64 * Integer.getInteger("wavesmith.trials", 1);

    private static final String DECLARATIONS = """
        @shared = internal addrspace(3) global [64 x [64 x i8]] poison, align 16
        !0 = !{float 2.5}
        !1 = !{}
        """;

    /** Gives the expected bits, or null where the result is not defined. */
    interface Reference {
        BigInteger apply(BigInteger[] operands);
    }

    /** The text computes {@code %r} from {@code %a}, {@code %b} and {@code %c}. */
    private record Trial(
            String text,
            Shape result,
            List<Shape> operands,
            Reference reference,
            int ulps,
            String attributes,
            String declarations) {}

    private final List<Trial> trials = new ArrayList<>();
    private String attributes = "";
    private String declarations = "";
    private int ulps;

    /** Sets what else the modules of the trials that follow contain. */
    void setDeclarations(String declarations) {
        this.declarations = declarations;
    }

    /** Sets the function attributes of the trials that follow. */
    void setAttributes(String attributes) {
        this.attributes = attributes;
    }

    /** Sets how far the results of the trials that follow may be from the reference's. */
    void setTolerance(int ulps) {
        this.ulps = ulps;
    }

    /** Adds a trial whose reference sees whole vectors. */
    void add(String text, Shape result, List<Shape> operands, Reference reference) {
        trials.add(new Trial(text, result, operands, reference, ulps, attributes, declarations));
    }

    /** Adds a trial whose reference sees one lane at a time. */
    void addLanewise(String text, Shape result, List<Shape> operands, Reference reference) {
        add(text, result, operands, whole -> {
            BigInteger vector = BigInteger.ZERO;
            for (int lane = 0; lane < result.count(); lane++) {
                BigInteger[] elements = new BigInteger[whole.length];
                for (int i = 0; i < whole.length; i++) {
                    elements[i] = operands.get(i).lane(whole[i], operands.get(i).lanes() == 0 ? 0 : lane);
                }
                BigInteger element = reference.apply(elements);
                if (element == null) {
                    return null;
                }
                vector = vector.or(result.wrap(element).shiftLeft(lane * result.bits()));
            }
            return vector;
        });
    }

    /** The text of a call of an intrinsic, with constant operands after the variable ones. */
    static String call(String name, Object result, List<Shape> operands, String... constants) {
        List<String> arguments = new ArrayList<>();
        for (Shape operand : operands) {
            arguments.add(operand + " %" + (char) ('a' + arguments.size()));
        }
        arguments.addAll(List.of(constants));
        return "call " + result + " @llvm." + name + "(" + String.join(", ", arguments) + ")";
    }

    /** Runs each trial on both {@link #TARGETS}. */
    void run() {
        run(_ -> TARGETS);
    }

    /** Runs each trial on one generation, taking them in turn. */
    void runInTurn() {
        List<String> turns = Stream.concat(GENERATIONS.stream(), Stream.of("gfx700", "gfx803"))
                .toList();
        run(index -> List.of(turns.get(index % turns.size())));
    }

    private void run(IntFunction<List<String>> targets) {
        String chosen = System.getProperty("wavesmith.targets");
        List<String> failures = new ArrayList<>();
        for (int i = 0; i < trials.size(); i++) {
            Trial trial = trials.get(i);
            for (String target : chosen == null ? targets.apply(i) : List.of(chosen.split(",", -1))) {
                try {
                    run(
                            trial,
                            target,
                            i % WHOLE_WAVE_STRIDE == 0
                                    && isArithmetic(trial)
                                    && Target.named(target).has(Feature.DPP));
                } catch (RuntimeException | AssertionError failure) {
                    failures.add(
                            target + ": " + trial.text.replace("\n", "; ") + " " + trial.attributes + ": " + failure);
                }
            }
        }
        if (!failures.isEmpty()) {
            throw new AssertionError(String.join("\n", failures));
        }
    }

    private static boolean isArithmetic(Trial trial) {
        return !trial.text.matches("(?s).*(ptr|alloca|br |call [^@]*@(?!llvm)|constrained|amdgcn|asm).*");
    }

    static Emulator compile(String target, String module) {
        return Emulator.load(Compiler.forTarget(target)
                .verifying()
                .compile(Source.of("test.ll", module))
                .codeObject());
    }

    private static void run(Trial trial, String target, boolean inWholeWave) {
        List<String> kernels =
                inWholeWave ? List.of("divergent", "uniform", "inactive") : List.of("divergent", "uniform");
        StringBuilder module = new StringBuilder(trial.declarations + DECLARATIONS);
        kernels.forEach(name -> module.append(kernel(trial, name)));
        Emulator emulator = compile(target, module.toString());
        Random random = new Random(trial.text.hashCode());
        int arity = trial.operands.size();
        byte[] input = new byte[SAMPLES * arity * SLOT_BYTES];
        random.nextBytes(input);
        BigInteger[][] operands = new BigInteger[SAMPLES][arity];
        BigInteger[] expected = new BigInteger[SAMPLES];
        for (int sample = 0; sample < SAMPLES; sample++) {
            for (int attempt = 0; expected[sample] == null; attempt++) {
                assertThat(attempt).as("attempts to find defined operands").isLessThan(100_000);
                for (int i = 0; i < arity; i++) {
                    operands[sample][i] = sample(trial.operands.get(i), random);
                }
                expected[sample] = trial.reference.apply(operands[sample]);
            }
            for (int i = 0; i < arity; i++) {
                write(
                        input,
                        (sample * arity + i) * SLOT_BYTES,
                        operands[sample][i],
                        trial.operands.get(i).totalBits());
            }
        }
        for (String kernel : kernels) {
            int count = kernel.equals("uniform") ? SAMPLES / 8 : SAMPLES;
            byte[] output = new byte[count * SLOT_BYTES];
            emulator.run(Launch.of(kernel)
                    .global(count)
                    .local(kernel.equals("uniform") ? 1 : 64)
                    .arguments(Argument.buffer(output), Argument.buffer(input.clone())));
            for (int sample = 0; sample < count; sample += kernel.equals("inactive") ? 2 : 1) {
                BigInteger actual = read(output, sample * SLOT_BYTES);
                if (!agrees(trial, actual, expected[sample])) {
                    List<String> shown = List.of(operands[sample]).stream()
                            .map(value -> value.toString(16))
                            .toList();
                    throw new AssertionError(
                            "%s %s gives %x, not %x".formatted(kernel, shown, actual, expected[sample]));
                }
            }
        }
    }

    private static BigInteger sample(Shape shape, Random random) {
        BigInteger vector = BigInteger.ZERO;
        for (int lane = 0; lane < shape.count(); lane++) {
            vector = vector.shiftLeft(shape.bits()).or(shape.sample(random));
        }
        return vector;
    }

    private static boolean agrees(Trial trial, BigInteger actual, BigInteger expected) {
        Shape shape = trial.result;
        for (int lane = 0; lane < shape.count(); lane++) {
            BigInteger got = shape.lane(actual, lane);
            BigInteger wanted = shape.lane(expected, lane);
            boolean isNan = shape.isFloat() && Double.isNaN(shape.decode(wanted));
            if (isNan
                    ? !Double.isNaN(shape.decode(got))
                    : got.subtract(wanted).abs().compareTo(BigInteger.valueOf(trial.ulps)) > 0) {
                return false;
            }
        }
        return actual.bitLength() <= shape.totalBits();
    }

    /** Leaves the other bits as they are, so that code which trusts them fails. */
    private static void write(byte[] memory, int start, BigInteger value, int bits) {
        for (int bit = 0; bit < bits; bit++) {
            int rest = memory[start + bit / 8] & ~(1 << (bit % 8));
            memory[start + bit / 8] = (byte) (rest | (value.testBit(bit) ? 1 << (bit % 8) : 0));
        }
    }

    private static BigInteger read(byte[] memory, int start) {
        byte[] bigEndian = new byte[SLOT_BYTES];
        for (int i = 0; i < SLOT_BYTES; i++) {
            bigEndian[SLOT_BYTES - 1 - i] = memory[start + i];
        }
        return new BigInteger(1, bigEndian);
    }

    private static String kernel(Trial trial, String name) {
        StringBuilder text =
                new StringBuilder("""
            define amdgpu_kernel void @%s(ptr addrspace(1) noalias %%out, ptr addrspace(1) noalias %%in) %s {
              %%group = call i32 @llvm.amdgcn.workgroup.id.x()
              %%lane = call i32 @llvm.amdgcn.workitem.id.x()
              %%first = mul i32 %%group, 64
              %%divergent = add i32 %%first, %%lane
              %%uniform = add i32 %%group, 0
              %%inactive = add i32 %%divergent, 0
              %%is.odd = trunc i32 %%lane to i1
              br i1 %s, label %%end, label %%body
            end:
              ret void
            body:
            """.formatted(name, trial.attributes, name.equals("inactive") ? "%is.odd" : "false"));
        for (int i = 0; i < trial.operands.size(); i++) {
            Shape shape = trial.operands.get(i);
            int stored = (shape.totalBits() + 31) & -32;
            text.append("""
                  %%%1$c.at = getelementptr [%2$d x [64 x i8]], ptr addrspace(1) %%in, i32 %%%3$s, i32 %4$d
                  %%%1$c.own = load i%5$d, ptr addrspace(1) %%%1$c.at, align 16
                  %9$s
                  %%%1$c.bits = %6$s i%5$d %%%1$c.raw to i%7$d
                  %%%1$c = bitcast i%7$d %%%1$c.bits to %8$s
                """.formatted(
                            'a' + i,
                            trial.operands.size(),
                            name,
                            i,
                            stored,
                            stored == shape.totalBits() ? "bitcast" : "trunc",
                            shape.totalBits(),
                            shape,
                            passOn(name, "%" + (char) ('a' + i), stored, true)));
        }
        int bits = trial.result.totalBits();
        int stored = (bits + 31) & -32;
        return text
                + """
                  %1$s
                  %%r.bits = bitcast %2$s %%r to i%3$d
                  %%r.own = %4$s i%3$d %%r.bits to i%5$d
                  %7$s
                  %%r.at = getelementptr [64 x i8], ptr addrspace(1) %%out, i32 %%%6$s
                  store i%5$d %%r.raw, ptr addrspace(1) %%r.at, align 16
                  ret void
                }
                """.formatted(
                                trial.text.contains("%r =") ? trial.text : "%r = " + trial.text,
                                trial.result,
                                bits,
                                stored == bits ? "bitcast" : "zext",
                                stored,
                                name,
                                passOn(name, "%r", stored, false));
    }

    /** Makes VALUE.raw from VALUE.own. In one kernel the even lanes leave their work to the odd ones, which are switched off. */
    private static String passOn(String kernel, String value, int bits, boolean isOperand) {
        String swap = "call i%2$d @llvm.amdgcn.mov.dpp(i%2$d %1$s.%3$s, i32 177, i32 15, i32 15, i1 true)";
        String text = !kernel.equals("inactive")
                ? "%1$s.raw = bitcast i%2$d %1$s.own to i%2$d"
                : isOperand
                        ? "%1$s.set = call i%2$d @llvm.amdgcn.set.inactive(i%2$d %1$s.own, i%2$d -1)\n%1$s.raw = "
                                + swap
                        : "%1$s.back = " + swap + "\n%1$s.raw = call i%2$d @llvm.amdgcn.strict.wwm(i%2$d %1$s.back)";
        return text.formatted(value, bits, isOperand ? "set" : "own");
    }
}
