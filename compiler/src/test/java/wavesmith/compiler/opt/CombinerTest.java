package wavesmith.compiler.opt;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import wavesmith.compiler.analysis.Arithmetic;
import wavesmith.compiler.analysis.ControlFlow;
import wavesmith.compiler.analysis.KnownBits;
import wavesmith.compiler.ir.Access;
import wavesmith.compiler.ir.AddressSpace;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Predicate;
import wavesmith.compiler.ir.Type;
import wavesmith.compiler.text.IrPrinter;

/** Runs random functions, with branches, loops and memory, before and after the optimizer. */
class CombinerTest {
    private static final int FUNCTIONS = Integer.getInteger("wavesmith.functions", 1500);
    private static final int RUNS = 6;
    private static final int PARAMETERS = 12;

    @Test
    void optimizedFunctionsDoTheSame() {
        for (int seed = 0; seed < FUNCTIONS; seed++) {
            Function original = new RandomFunction(seed).build();
            Function optimized = new RandomFunction(seed).build();
            Combiner.run(optimized);
            Hoisting.run(optimized);
            Sinking.run(optimized);
            Random random = new Random(seed);
            for (int run = 0; run < RUNS; run++) {
                long[] parameters = parameters(random);
                byte[] wanted = new byte[256];
                random.nextBytes(wanted);
                byte[] actual = wanted.clone();
                List<Long> results = new Interpreter(parameters, wanted, 0).run(original);
                if (!results.equals(new Interpreter(parameters, actual, random.nextInt()).run(optimized))
                        || !Arrays.equals(wanted, actual)) {
                    throw new AssertionError(
                            "seed " + seed + "\n" + IrPrinter.print(original) + IrPrinter.print(optimized));
                }
            }
        }
    }

    @Test
    void knownBitsHoldInEveryRun() {
        for (int seed = 0; seed < FUNCTIONS; seed++) {
            Function function = new RandomFunction(seed).build();
            ControlFlow.analyse(function);
            KnownBits known = new KnownBits(function);
            Interpreter interpreter = new Interpreter(parameters(new Random(seed)), new byte[] {-1, 7, -128, 0}, 0);
            interpreter.run(function);
            for (Node node = function.entry().first(); node != null; node = node.next()) {
                int width = node.type().bits();
                if (width == 32 || width == 64) {
                    long bits = interpreter.bits(node);
                    long signed = bits << -width >> -width;
                    assertThat((bits & known.zeros(node)) | (~bits & known.ones(node)))
                            .as("seed %d, %s", seed, node)
                            .isZero();
                    assertThat(signed >> (width - known.signBits(node)))
                            .as("seed %d, %s", seed, node)
                            .isBetween(-1L, 0L);
                }
            }
        }
    }

    private static long[] parameters(Random random) {
        RandomValues values = new RandomValues(random);
        long[] parameters = new long[PARAMETERS * 2];
        Arrays.setAll(parameters, i -> values.number());
        return parameters;
    }

    /** Makes one function from a seed. */
    private static final class RandomFunction {
        private static final List<Op> OPS =
                Arrays.stream(Op.values()).filter(Arithmetic::covers).toList();
        private static final List<Op> COMMON =
                List.of(Op.AND32, Op.OR32, Op.XOR32, Op.ADD32, Op.SHL32, Op.LSHR32, Op.ADD64, Op.SHL64, Op.ICMP32);
        private static final int[] ACCESS_BYTES = {1, 1, 2, 2, 4, 4, 4, 8};

        private final Random random;
        private final RandomValues values;
        private final List<Node> available = new ArrayList<>();

        RandomFunction(int seed) {
            random = new Random(seed * 0x9e3779b97f4a7c15L);
            values = new RandomValues(random);
        }

        Function build() {
            for (int i = 0; i < PARAMETERS / 3; i++) {
                available.addAll(List.of(values.shaped(Type.I1), values.shaped(Type.I64), values.shaped(Type.I32)));
            }
            statements(4 + random.nextInt(24), 2);
            values.add(Op.RETURN, Type.VOID, 0, pick(Type.I32), pick(Type.I32), pick(Type.I64), pick(Type.I1));
            return values.function();
        }

        private void statements(int count, int nesting) {
            for (int i = 0; i < count; i++) {
                switch (random.nextInt(nesting > 0 ? 30 : 26)) {
                    case 0 -> accesses();
                    case 1, 2 -> available.add(values.extract(pick(Type.I64), random.nextInt(2), 1));
                    case 3 -> available.add(values.tuple(pick(Type.I32), operand(Type.I32, false)));
                    case 4 -> available.add(signExtended(pick(Type.I32)));
                    case 26, 27, 28 -> conditional(nesting - 1);
                    case 29 -> loop(nesting - 1);
                    default -> operation();
                }
            }
        }

        private Node signExtended(Node low) {
            return values.tuple(low, values.op(Op.ASHR32, low, values.i32(31)));
        }

        private void operation() {
            List<Op> choice = random.nextBoolean() ? OPS : COMMON;
            Op op = choice.get(random.nextInt(choice.size()));
            Node[] arguments = new Node[op.argumentCount()];
            boolean takesAmounts = op.name().contains("SH") || op.name().contains("BFE");
            Arrays.setAll(
                    arguments, i -> i == 0 ? pick(op.argumentType(0)) : operand(op.argumentType(i), takesAmounts));
            long immediate = op.name().contains("CMP") ? values.predicate(op) : 0;
            available.add(values.add(op, op.resultType(), immediate, arguments));
        }

        private Node operand(Type type, boolean isAmount) {
            return random.nextInt(isAmount ? 4 : 2) == 0
                    ? pick(type)
                    : values.function().constant(type, isAmount ? values.amount() : values.number());
        }

        /** A value that is likely to be a recent one. */
        private Node pick(Type type) {
            for (int i = available.size() - 1; ; i = (i == 0 ? available.size() : i) - 1) {
                if (available.get(i).type().equals(type) && random.nextInt(3) > 0) {
                    return available.get(i);
                }
            }
        }

        private void accesses() {
            Node base = pick(Type.I64);
            boolean stores = random.nextBoolean();
            int offset = random.nextInt(8);
            for (int count = 1 + random.nextInt(6); count > 0; count--) {
                Access access = Access.plain(AddressSpace.GLOBAL, ACCESS_BYTES[random.nextInt(ACCESS_BYTES.length)], 1);
                Type type = access.bytes() == 8 ? Type.I64 : Type.I32;
                Node address = values.op(Op.ADD64, base, values.i64(offset));
                if (stores != (random.nextInt(6) == 0)) {
                    values.withDetail(Op.STORE, Type.VOID, access, address, pick(type));
                } else {
                    Node load = values.withDetail(Op.LOAD, type, access, address);
                    load.addFlags(access.bytes() < 4 && random.nextBoolean() ? Flags.SIGN_EXTENDS : 0);
                    available.add(load);
                }
                offset += random.nextInt(5) == 0 ? random.nextInt(9) - 4 : access.bytes();
            }
        }

        /** Two arms, one, or one that may leave early. */
        private void conditional(int nesting) {
            Block join = values.function().newBlock();
            List<Type> types = List.of(Type.I32, Type.I1, random.nextBoolean() ? Type.I64 : Type.I32);
            List<List<Node>> incoming = new ArrayList<>();
            int scope = available.size();
            for (int arms = 1 + random.nextInt(3); arms > 0; arms--) {
                Block rest = values.function().newBlock();
                Block other = random.nextBoolean() ? join : values.function().newBlock();
                boolean isSwapped = random.nextBoolean();
                values.branch(pick(Type.I1), isSwapped ? other : rest, isSwapped ? rest : other);
                int size = available.size();
                if (other != join) {
                    values.atEnd(other);
                    statements(random.nextInt(4), nesting);
                    values.jump(join);
                }
                incoming.add(types.stream().map(this::pick).toList());
                available.subList(size, available.size()).clear();
                values.atEnd(rest);
                statements(random.nextInt(4), nesting);
            }
            incoming.add(types.stream().map(this::pick).toList());
            values.jump(join);
            available.subList(scope, available.size()).clear();
            values.atEnd(join);
            for (int i = 0; i < types.size(); i++) {
                int column = i;
                Node[] arguments = incoming.stream().map(row -> row.get(column)).toArray(Node[]::new);
                available.add(values.phi(join, types.get(i), arguments));
            }
        }

        private void loop(int nesting) {
            Block header = values.function().newBlock();
            Block exit = values.function().newBlock();
            values.jump(header);
            values.atEnd(header);
            Node counter = values.phi(header, Type.I32, values.i32(4L * random.nextInt(2)));
            Node carried = values.phi(header, Type.I32, pick(Type.I32));
            available.addAll(List.of(counter, carried));
            statements(1 + random.nextInt(8), nesting);
            Node next = values.op(Op.ADD32, counter, values.i32(4));
            next.addFlags(Flags.NO_SIGNED_WRAP);
            counter.addArg(next);
            carried.addArg(pick(Type.I32));
            values.branch(values.compare(Op.ICMP32, Predicate.SLT, next, values.i32(12)), header, exit);
            values.atEnd(exit);
        }
    }
}
