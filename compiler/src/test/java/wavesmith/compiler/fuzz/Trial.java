package wavesmith.compiler.fuzz;

import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import wavesmith.compiler.Compiler;
import wavesmith.compiler.Source;
import wavesmith.compiler.ir.Program;
import wavesmith.compiler.ir.Type;
import wavesmith.compiler.read.TextReader;
import wavesmith.emulator.Argument;
import wavesmith.emulator.Emulator;
import wavesmith.emulator.Launch;
import wavesmith.isa.Target;

/** One random kernel with its input: compiled code, run on the emulator, must leave the memory that the interpreter does. */
final class Trial {
    private static final int BYTES = RandomKernel.ITEMS * RandomKernel.ROW;

    private final String target;
    private final RandomKernel kernel;
    private final byte[] input = new byte[BYTES];

    Trial(String target, long seed) {
        this.target = target;
        this.kernel = new RandomKernel(seed);
        Choices choose = new Choices(~seed);
        List<RandomKernel.Variable> variables = kernel.variables();
        for (int item = 0; item < RandomKernel.ITEMS; item++) {
            for (int slot = 0; slot < variables.size(); slot++) {
                fill(
                        item * RandomKernel.ROW + slot * RandomKernel.SLOT,
                        RandomKernel.stored(variables.get(slot).type()),
                        choose);
            }
        }
    }

    private void fill(int start, Type type, Choices choose) {
        int bytes = (int) type.scalar().storeSize();
        for (int element = 0; element < type.lanes(); element++) {
            BigInteger bits = choose.bits(type.scalar());
            for (int i = 0; i < bytes; i++) {
                input[start + element * bytes + i] = bits.shiftRight(8 * i).byteValue();
            }
        }
    }

    /** Wavesmith, with its verifier on. */
    Function<String, byte[]> wavesmith() {
        Compiler compiler = Compiler.forTarget(target).verifying();
        return text -> compiler.compile(Source.of("fuzz.ll", text)).codeObject();
    }

    /** What goes wrong with a compiler, followed by the smallest module found that still shows it. */
    Optional<String> failure(Function<String, byte[]> compiler) {
        Draft draft = kernel.draft();
        if (fault(draft.text(), compiler).isEmpty()) {
            return Optional.empty();
        }
        draft.shrink(text -> fault(text, compiler).isPresent());
        return fault(draft.text(), compiler).map(fault -> "; " + fault.replace("\n", "\n; ") + "\n" + draft.text());
    }

    private Optional<String> fault(String text, Function<String, byte[]> compiler) {
        byte[] expected = interpret(text);
        byte[] actual = new byte[BYTES];
        try {
            Emulator.load(compiler.apply(text))
                    .run(Launch.of("fuzz")
                            .global(RandomKernel.ITEMS)
                            .local(RandomKernel.ITEMS)
                            .instructionLimit(10_000_000)
                            .arguments(Argument.buffer(input.clone()), Argument.buffer(actual)));
        } catch (RuntimeException | AssertionError fault) {
            return Optional.of(fault + " at " + fault.getStackTrace()[0]);
        }
        int at = Arrays.mismatch(expected, actual);
        if (at < 0) {
            return Optional.empty();
        }
        int slot = at - at % RandomKernel.SLOT;
        return Optional.of("work item %d, slot %d, byte %d: expected %s but got %s"
                .formatted(
                        at / RandomKernel.ROW,
                        at % RandomKernel.ROW / RandomKernel.SLOT,
                        at - slot,
                        hex(expected, at),
                        hex(actual, at)));
    }

    private static String hex(byte[] bytes, int at) {
        return HexFormat.of().formatHex(bytes, at & -8, (at & -8) + 8);
    }

    private byte[] interpret(String text) {
        Program program = TextReader.read(text.getBytes(StandardCharsets.UTF_8), Target.named(target));
        Interpreter interpreter = new Interpreter(program);
        BigInteger output = interpreter.place(new byte[BYTES]);
        interpreter.run(
                program.functions().stream()
                        .filter(function -> function.isKernel())
                        .findFirst()
                        .orElseThrow(),
                RandomKernel.ITEMS,
                interpreter.place(input),
                output);
        return interpreter.bytesAt(output, BYTES);
    }
}
