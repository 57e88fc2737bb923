package wavesmith.compiler.opt;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import wavesmith.compiler.ir.Access;
import wavesmith.compiler.ir.AddressSpace;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Predicate;
import wavesmith.compiler.ir.Type;
import wavesmith.compiler.opt.flow.NormalForm;
import wavesmith.compiler.pipeline.Driver;
import wavesmith.compiler.pipeline.Observer;
import wavesmith.compiler.pipeline.Options;
import wavesmith.emulator.Argument;
import wavesmith.emulator.Emulator;
import wavesmith.emulator.Launch;
import wavesmith.isa.Target;

/** Takes random sized code, with uniform and divergent inputs, through all later passes and runs it in the emulator. */
class RandomKernelTest {
    private static final int FIRST = Integer.getInteger("wavesmith.firstSeed", 0);
    private static final int KERNELS = Integer.getInteger("wavesmith.seeds", 60);
    private static final int ITEMS = 9;
    private static final int ROW = 32;

    /** The stores tell the test where the arguments of all items, and the rows of one item, are. */
    private static final String KERNEL = """
        target triple = "amdgcn-amd-amdhsa"
        declare i32 @llvm.amdgcn.workitem.id.x()
        define amdgpu_kernel void @k(ptr addrspace(1) %in, ptr addrspace(1) %out, ptr addrspace(1) %memory) {
          %item = call i32 @llvm.amdgcn.workitem.id.x()
          %from = getelementptr [32 x i64], ptr addrspace(1) %in, i32 %item
          %to = getelementptr [32 x i64], ptr addrspace(1) %out, i32 %item
          %own = getelementptr [128 x i8], ptr addrspace(1) %memory, i32 %item
          store ptr addrspace(1) %in, ptr addrspace(1) %from
          store ptr addrspace(1) %own, ptr addrspace(1) %to
          ret void
        }
        """;

    @ParameterizedTest
    @ValueSource(strings = {"gfx1100", "gfx942", "gfx950", "gfx900", "gfx1201"})
    void eachLaneComputesWhatTheOperationsMean(String target) {
        for (int seed = FIRST; seed < FIRST + KERNELS; seed++) {
            try {
                check(Target.named(target), seed);
            } catch (RuntimeException | AssertionError e) {
                throw new AssertionError("seed " + seed + ": " + e.getMessage(), e);
            }
        }
    }

    private static void check(Target target, int seed) {
        Random random = new Random(seed);
        // One bit for each argument that all items share: half of them, or most.
        int uniform = random.ints(random.nextBoolean() ? 1 : 3).reduce(0, (a, b) -> a | b);
        Observer filler = new Observer() {
            @Override
            public void after(String pass, Function kernel) {
                if (pass.equals("legalize")) {
                    fill(kernel, seed, uniform);
                }
            }
        };
        Observer printer = Observer.printer(System.getProperty("wavesmith.printAfter", ""), System.out::print);
        Driver driver = new Driver(target, Options.DEFAULT, 1, List.of(filler, printer, Observer.verifier()));
        long[] input = new long[ITEMS * ROW];
        for (int item = 0; item < ITEMS; item++) {
            long[] arguments = RandomFunction.arguments(random);
            for (int i = 0; i < arguments.length; i++) {
                input[item * ROW + i] = item > 0 && (uniform >> i & 1) != 0 ? input[i] : arguments[i];
            }
        }
        long[] output = new long[ITEMS * ROW];
        byte[] initial = new byte[ITEMS * RandomFunction.MEMORY];
        random.nextBytes(initial);
        byte[] memory = initial.clone();
        Emulator.load(driver.compile(KERNEL.getBytes(UTF_8)).codeObject())
                .run(Launch.of("k")
                        .global(ITEMS)
                        .local(ITEMS)
                        .arguments(Argument.buffer(input), Argument.buffer(output), Argument.buffer(memory)));
        Function meaning = RandomFunction.standalone(seed);
        for (int item = 0; item < ITEMS; item++) {
            byte[] own = rowOf(initial, item);
            List<Long> wanted =
                    new Interpreter(Arrays.copyOfRange(input, item * ROW, input.length), own, 0).run(meaning);
            assertThat(Arrays.stream(output, item * ROW, item * ROW + wanted.size()))
                    .isEqualTo(wanted);
            assertThat(rowOf(memory, item)).isEqualTo(own);
        }
    }

    private static byte[] rowOf(byte[] memory, int item) {
        return Arrays.copyOfRange(memory, item * RandomFunction.MEMORY, (item + 1) * RandomFunction.MEMORY);
    }

    private static void fill(Function kernel, int seed, int uniform) {
        Node[] inputs = takeMarker(kernel);
        Node[] outputs = takeMarker(kernel);
        kernel.entry().terminator().remove();
        Random random = RandomFunction.randomFor(seed);
        RandomValues values = new RandomValues(random, kernel) {
            @Override
            Node argument(Type type, int index) {
                Node address = op(Op.ADD64, inputs[uniform >> index & 1], i64(8L * index));
                Node value =
                        withDetail(Op.LOAD, Type.dwords(type.dwords()), Access.constant(4 * type.dwords(), 8), address);
                return type.isBool() ? compare(Op.ICMP32, Predicate.NE, op(Op.AND32, value, i32(1)), i32(0)) : value;
            }
        };
        values.atEnd(kernel.entry());
        Node[] results = new RandomFunction(random, values, outputs[1]).build();
        for (int i = 0; i < results.length; i++) {
            Access access =
                    Access.plain(AddressSpace.GLOBAL, 4 * results[i].type().dwords(), 8);
            values.withDetail(
                    Op.STORE, Type.VOID, access, values.op(Op.ADD64, outputs[0], values.i64(8L * i)), results[i]);
        }
        values.add(Op.RETURN, Type.VOID, 0);
        NormalForm.run(kernel);
    }

    /** Removes the first store, and gives its address and value. */
    private static Node[] takeMarker(Function kernel) {
        Node store = kernel.entry().first();
        while (!store.is(Op.STORE)) {
            store = store.next();
        }
        Node[] arguments = store.args();
        store.remove();
        return arguments;
    }
}
