package wavesmith.compiler.fuzz;

import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Parameter;
import wavesmith.compiler.ir.Program;
import wavesmith.compiler.ir.Type;
import wavesmith.compiler.read.text.TextReader;
import wavesmith.emulator.Argument;
import wavesmith.emulator.Emulator;
import wavesmith.emulator.Launch;

/**
 * One random kernel with its input. Compiled code must pass the code checker and, run on the emulator, leave the memory
 * that the interpreter does.
 */
final class Trial {
    /** Two faults of one kind are taken for the same while a kernel is shrunk. */
    record Fault(String kind, String message) {
        String summary() {
            return toString().lines().findFirst().orElseThrow();
        }

        @Override
        public String toString() {
            return kind + ": " + message;
        }
    }

    /** The kind of fault of a kernel that LLVM cannot judge. */
    static final String NO_VERDICT = "no verdict";

    private static final int INSTRUCTION_LIMIT = 2_000_000;

    private final Machine machine;
    private final RandomKernel kernel;
    private final Layout layout;
    private final Ballast ballast;
    private final byte[] input;
    private final byte[] blankOutput;
    private final List<byte[]> values = new ArrayList<>();

    Trial(String target, long seed) {
        Choices choose = new Choices(~seed);
        this.machine = Machine.random(target, choose);
        this.kernel = new RandomKernel(seed, machine.target());
        this.layout = kernel.layout();
        this.input = choose.bytes(layout.bytes());
        this.blankOutput = choose.bytes(layout.bytes());
        for (int item = 0; item < layout.items(); item++) {
            for (int i = 0; i < layout.variables(); i++) {
                Type type = Scope.stored(kernel.variables().get(i).type());
                fill(input, item * layout.row() + Layout.variable(i), type, choose);
            }
        }
        values.add(choose.bytes(Integer.BYTES));
        for (Type type : kernel.parameters()) {
            values.add(choose.bytes((int) type.size()));
            fill(values.getLast(), 0, type, choose);
        }
        this.ballast = Ballast.random(machine.target(), choose);
    }

    private static void fill(byte[] bytes, int start, Type type, Choices choose) {
        int bits = type.scalar().bits();
        for (int element = 0; element < type.lanes() && !type.isAggregate(); element++) {
            Integers.write(bytes, start + element * bits / 8, bits, choose.bits(type.scalar()));
        }
    }

    /** The dialect of the kernel, and the topics that it came to use. */
    List<Enum<?>> traits() {
        String text = kernel.draft().text();
        return Stream.<Enum<?>>concat(
                        Stream.of(kernel.dialect()), Stream.of(Topic.values()).filter(topic -> topic.occursIn(text)))
                .toList();
    }

    Optional<Fault> fault(Contender contender) {
        return fault(kernel.module(kernel.draft().text()), contender);
    }

    /** The smallest module found that still shows a fault, which a comment at its top describes. */
    String shrunk(Fault fault, Contender contender) {
        Draft draft = kernel.draft();
        Predicate<String> fails = text -> fault(text, contender)
                .filter(other -> other.kind.equals(fault.kind))
                .isPresent();
        draft.shrink(text -> fails.test(kernel.module(text)));
        String whole = kernel.module(draft.text());
        String module = Stream.of(SsaForm.of(draft.text()), Dialect.OPTIMIZED.spell(draft.text()), whole)
                .map(DeadText::removedFrom)
                .filter(fails)
                .findFirst()
                .orElse(whole);
        return "; %s\n; -mcpu=%s -mattr=%s, %d work items\n%s"
                .formatted(
                        fault(module, contender).orElse(fault).toString().replace("\n", "\n; "),
                        machine.target().name(),
                        machine.modes(),
                        layout.items(),
                        ballast.addTo(module));
    }

    private Optional<Fault> fault(String module, Contender contender) {
        try {
            byte[] expected = interpret(module);
            Emulator emulator = Emulator.load(
                    contender.compile(ballast.addTo(module), machine.target().name(), machine.modes()));
            byte[] actual = emulate(emulator);
            int at = Arrays.mismatch(expected, actual);
            if (at >= 0) {
                return Optional.of(new Fault("wrong result", difference(expected, actual, at)));
            }
            // LLVM's code does not avoid all errata.
            return emulator.check().stream()
                    .filter(finding ->
                            contender != Contender.LLVM || finding.erratum().isEmpty())
                    .findFirst()
                    .map(finding -> new Fault("finding", finding.toString()));
        } catch (Contender.NoVerdict reason) {
            return Optional.of(new Fault(NO_VERDICT, reason.getMessage()));
        } catch (RuntimeException | AssertionError | StackOverflowError thrown) {
            return Optional.of(new Fault(origin(thrown), String.valueOf(thrown.getMessage())));
        }
    }

    private static String origin(Throwable thrown) {
        if (thrown.getCause() != null) {
            return origin(thrown.getCause());
        }
        return thrown.getClass().getSimpleName()
                + Arrays.stream(thrown.getStackTrace())
                        .filter(frame -> frame.getClassName().startsWith("wavesmith."))
                        .findFirst()
                        .map(frame -> " at " + frame.getFileName() + ":" + frame.getLineNumber())
                        .orElse("");
    }

    private String difference(byte[] expected, byte[] actual, int at) {
        int start = at & -8;
        return "work item %d has %s at byte %d of its row, not %s"
                .formatted(
                        at / layout.row(),
                        HexFormat.of().formatHex(actual, start, start + 8),
                        start % layout.row(),
                        HexFormat.of().formatHex(expected, start, start + 8));
    }

    private byte[] emulate(Emulator emulator) {
        byte[] output = blankOutput.clone();
        List<Argument> arguments = new ArrayList<>(List.of(Argument.buffer(input.clone()), Argument.buffer(output)));
        values.forEach(value -> arguments.add(Argument.value(value)));
        emulator.run(Launch.of("fuzz")
                .strict(false) // The code checker holds the code to the errata.
                .global(layout.items())
                .local(layout.items())
                .instructionLimit(INSTRUCTION_LIMIT)
                .arguments(arguments));
        return output;
    }

    private byte[] interpret(String module) {
        Program program = TextReader.read(module.getBytes(StandardCharsets.UTF_8), machine.target());
        Memory memory = new Memory();
        int output = memory.place(blankOutput);
        List<BigInteger> arguments =
                new ArrayList<>(List.of(BigInteger.valueOf(memory.place(input)), BigInteger.valueOf(output)));
        Function function = program.functions().stream()
                .filter(Function::isKernel)
                .findFirst()
                .orElseThrow();
        for (byte[] value : values) {
            boolean isInMemory = function.parameters().get(arguments.size()).is(Parameter.BY_REFERENCE);
            arguments.add(
                    isInMemory ? BigInteger.valueOf(memory.place(value)) : Integers.read(value, 0, 8 * value.length));
        }
        new Interpreter(program, memory, machine.target()).run(function, layout.items(), arguments);
        return memory.bytesAt(output, layout.bytes());
    }
}
