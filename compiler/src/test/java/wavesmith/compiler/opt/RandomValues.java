package wavesmith.compiler.opt;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import wavesmith.compiler.ir.Builder;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Predicate;
import wavesmith.compiler.ir.Type;
import wavesmith.isa.Target;

/** Starts a function, and gives it random constants and inputs that favour the edges that rules care about. */
class RandomValues extends Builder {
    private static final long[] AMOUNTS = {0, 1, 2, 3, 5, 7, 8, 8, 13, 15, 16, 16, 24, 24, 29, 30, 31, 32, 33, 63};
    private static final long[] SELECTORS = {0x03020100, 0x07060504, 0x00010203, 0x05010400, 0x0c0c0c01, 0x0d020c07};
    private static final int[] INTEGER_PREDICATES = {
        Predicate.EQ, Predicate.NE, Predicate.ULT, Predicate.ULE, Predicate.UGT,
        Predicate.UGE, Predicate.SLT, Predicate.SLE, Predicate.SGT, Predicate.SGE
    };

    private final Random random;
    private final List<Node> parameters = new ArrayList<>();

    RandomValues(Random random) {
        this(random, new Function("f", 0, Target.named("gfx1100")));
        function().setStage(Function.Stage.SIZED);
        atEnd(function().newBlock());
    }

    RandomValues(Random random, Function function) {
        super(function);
        this.random = random;
    }

    long number() {
        long amount = AMOUNTS[random.nextInt(AMOUNTS.length)];
        return switch (random.nextInt(12)) {
            case 0, 1, 2 -> amount;
            case 3 -> 1L << amount;
            case 4, 5 -> (1L << amount) - 1;
            case 6 -> -1L << amount;
            case 7 -> 0xffL << amount;
            case 8 -> random.nextInt(5) - 2;
            case 9 -> SELECTORS[random.nextInt(SELECTORS.length)];
            case 10 -> random.nextLong() >> amount;
            default -> random.nextLong();
        };
    }

    long amount() {
        return AMOUNTS[random.nextInt(AMOUNTS.length)];
    }

    long predicate(Op compare) {
        return compare.name().startsWith("F")
                ? random.nextInt(16)
                : INTEGER_PREDICATES[random.nextInt(INTEGER_PREDICATES.length)];
    }

    Node parameter(Type type) {
        Node parameter = argument(type, parameters.size());
        parameters.add(parameter);
        return parameter;
    }

    Node argument(Type type, int index) {
        return add(Op.PARAM, type, index);
    }

    int parameterCount() {
        return parameters.size();
    }

    /** A new input, of which often some bits are known. */
    Node shaped(Type type) {
        if (type.isBool()) {
            return random.nextBoolean() ? parameter(type) : compare(Op.ICMP32, Predicate.SLT, shaped(Type.I32), i32(3));
        }
        if (type.dwords() == 2) {
            Node low = shaped(Type.I32);
            return switch (random.nextInt(6)) {
                case 0, 1 -> tuple(low, i32(0));
                case 2 -> tuple(low, op(Op.ASHR32, low, i32(31)));
                case 3 -> tuple(i32(0), low);
                default -> parameter(type);
            };
        }
        Node value = parameter(type);
        return switch (random.nextInt(10)) {
            case 0, 1 -> op(Op.AND32, value, i32(number()));
            case 2 -> op(Op.OR32, op(Op.AND32, value, i32(number())), i32(number()));
            case 3 -> op(Op.ASHR32, value, i32(amount() % 32));
            case 4 -> op(Op.SHL32, value, i32(amount() % 32));
            case 5 -> op(Op.LSHR32, value, i32(amount() % 32));
            case 6 -> op(Op.ADD32, value, i32(number()));
            default -> value;
        };
    }

    /** Makes the analysis take every value for one that differs between lanes. */
    static Node divergent(Node node) {
        node.addFlags(Flags.DIVERGENT);
        return node;
    }
}
