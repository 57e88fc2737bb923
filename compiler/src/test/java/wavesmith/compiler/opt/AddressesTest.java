package wavesmith.compiler.opt;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import wavesmith.compiler.analysis.Evaluator;
import wavesmith.compiler.analysis.Extension;
import wavesmith.compiler.ir.Access;
import wavesmith.compiler.ir.AddressSpace;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Builder;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Predicate;
import wavesmith.compiler.ir.Type;
import wavesmith.isa.Target;

/** Runs loops over random index arithmetic near the edges of overflow, in which each promise is made only where it is kept. */
class AddressesTest {
    private static final int FUNCTIONS = Integer.getInteger("wavesmith.functions", 2000);

    /** A prime, so that an error of any power of two shows. */
    private static final int MEMORY = 4093;

    @Test
    void optimizedAddressesReachTheSameBytes() {
        for (int seed = 0; seed < FUNCTIONS; seed++) {
            RandomLoop original = new RandomLoop(seed);
            Function optimized = new RandomLoop(seed).function;
            Combiner.run(optimized);
            byte[] wanted = new byte[MEMORY];
            byte[] actual = new byte[MEMORY];
            new Interpreter(original.parameters, wanted, 0).run(original.function);
            new Interpreter(original.parameters, actual, 0).run(optimized);
            assertThat(Arrays.mismatch(wanted, actual)).as("seed %d", seed).isEqualTo(-1);
        }
    }

    /** A dword, and what it is in each iteration. */
    private record Value(Node node, int[] values) {}

    private static final class RandomLoop {
        private static final int TRIPS = 4;
        private static final int[] EDGES = {0, 0, 0, Integer.MAX_VALUE, 1 << 30, -1 << 30, 1 << 16};
        private static final Op[] OPERATIONS = {Op.ADD32, Op.ADD32, Op.ADD32, Op.SUB32, Op.MUL32, Op.SHL32, Op.OR32};

        final long[] parameters = new long[6];
        final Function function;
        private final Random random;
        private final Builder builder;
        private final List<Value> leaves = new ArrayList<>();

        RandomLoop(int seed) {
            random = new Random(seed * 0x9e3779b97f4a7c15L);
            function = new Function(
                    "f", 0, Target.named(List.of("gfx942", "gfx1100", "gfx1201").get(seed % 3)));
            function.setStage(Function.Stage.SIZED);
            builder = new Builder(function);
            builder.atEnd(function.newBlock());
            parameters[0] = random.nextLong() >>> 8 | 1L << 56;
            Node pointer = builder.add(Op.PARAM, Type.I64, 0);
            pointer.addFlags(random.nextInt(4) == 0 ? 0 : Flags.UNIFORM);
            for (int i = 1; i < parameters.length; i++) {
                leaves.add(parameter(i));
            }
            Block body = function.newBlock();
            Block exit = function.newBlock();
            builder.jump(body);
            builder.atEnd(body);
            Value start = random.nextBoolean() ? constant(number()) : leaves.getFirst();
            Value step = random.nextBoolean() ? constant(1 << random.nextInt(4)) : leaves.get(1);
            Node phi = builder.phi(body, Type.I32, start.node, start.node);
            Node trips = builder.phi(body, Type.I32, builder.i32(0), builder.i32(0));
            Value counter = value(phi, i -> start.values[0] + (long) i * step.values[0]);
            leaves.addAll(List.of(counter, counter, counter));
            for (int i = 0; i < 3; i++) {
                storeNeighbours(pointer, trips, random.nextLong());
            }
            phi.setArg(1, apply(Op.ADD32, counter, step).node);
            trips.setArg(1, builder.op(Op.ADD32, trips, builder.i32(1)));
            builder.branch(builder.compare(Op.ICMP32, Predicate.ULT, trips, builder.i32(TRIPS - 1)), body, exit);
            builder.atEnd(exit);
            builder.add(Op.RETURN, Type.VOID, 0);
        }

        private Value parameter(int index) {
            parameters[index] = Integer.toUnsignedLong(number());
            Node node = builder.add(Op.PARAM, Type.I32, index);
            node.addFlags(index < 4 ? Flags.UNIFORM : 0);
            Value value = value(node, _ -> parameters[index]);
            return random.nextBoolean()
                    ? value
                    : apply(Op.AND32, value, constant(random.nextBoolean() ? 252 : -1 >>> 1));
        }

        private int number() {
            return EDGES[random.nextInt(EDGES.length)] + random.nextInt(-4, 9);
        }

        /** Stores through indices of one shape, in which one leaf is displaced further each time. */
        private void storeNeighbours(Node pointer, Node trips, long shape) {
            int first = random.nextInt(-2, 2);
            int kind = random.nextInt(3);
            Node size = builder.i64(List.of(1, 4, 4, 12).get(random.nextInt(4)));
            Node data = random.nextBoolean() ? trips : builder.i32(random.nextInt());
            for (int i = first; i < first + 3; i++) {
                Node index = index(new Random(shape), 3, i).node;
                Node address = kind == 0
                        ? index
                        : builder.op(
                                Op.ADD64,
                                pointer,
                                builder.op(
                                        Op.MUL64,
                                        (kind == 1 ? Extension.SIGN : Extension.ZERO).apply(builder, index),
                                        size));
                // Volatile, so that stores which meet only in the small memory keep their order.
                Access access = Access.plain(kind == 0 ? AddressSpace.LDS : AddressSpace.GLOBAL, 1, 1);
                builder.withDetail(
                        Op.STORE,
                        Type.VOID,
                        access.with(Access.VOLATILE),
                        address,
                        builder.op(Op.XOR32, data, builder.i32(i + 9)));
            }
        }

        private Value index(Random shape, int depth, int displacement) {
            if (depth == 0 || shape.nextInt(5) == 0) {
                Value leaf = leaves.get(shape.nextInt(leaves.size()));
                return displacement == 0 ? leaf : apply(Op.ADD32, leaf, constant(displacement));
            }
            Op op = OPERATIONS[shape.nextInt(OPERATIONS.length)];
            boolean isConstant = op == Op.SHL32 || shape.nextInt(4) == 0;
            boolean displacesFirst = isConstant || shape.nextBoolean();
            Value first = index(shape, depth - 1, displacesFirst ? displacement : 0);
            Value second = isConstant
                    ? constant(shape.nextInt(op == Op.SHL32 ? 0 : -4, 6))
                    : index(shape, depth - 1, displacesFirst ? 0 : displacement);
            return apply(op, first, second);
        }

        private Value apply(Op op, Value a, Value b) {
            Node node = builder.op(op, a.node, b.node);
            int promises =
                    op == Op.OR32 ? Flags.DISJOINT : op == Op.AND32 ? 0 : Flags.NO_SIGNED_WRAP | Flags.NO_UNSIGNED_WRAP;
            Value result = value(node, i -> Evaluator.evaluate(op, 0, unsigned(a, i), unsigned(b, i), 0));
            for (int i = 0; i < TRIPS; i++) {
                promises &= ((a.values[i] & b.values[i]) == 0 ? Flags.DISJOINT : 0)
                        | (exactly(op, a.values[i], b.values[i]) == result.values[i] ? Flags.NO_SIGNED_WRAP : 0)
                        | (exactly(op, unsigned(a, i), unsigned(b, i)) == unsigned(result, i)
                                ? Flags.NO_UNSIGNED_WRAP
                                : 0);
            }
            node.addFlags(random.nextInt(4) == 0 ? promises & random.nextInt() : promises);
            return result;
        }

        private static long exactly(Op op, long a, long b) {
            return op == Op.SUB32 ? a - b : op == Op.MUL32 ? a * b : op == Op.SHL32 ? a << b : a + b;
        }

        private static long unsigned(Value value, int iteration) {
            return Integer.toUnsignedLong(value.values[iteration]);
        }

        private Value constant(int number) {
            return value(builder.i32(number), _ -> number);
        }

        private static Value value(Node node, IntToLongFunction byIteration) {
            return new Value(
                    node,
                    IntStream.range(0, TRIPS)
                            .map(i -> (int) byIteration.applyAsLong(i))
                            .toArray());
        }
    }
}
