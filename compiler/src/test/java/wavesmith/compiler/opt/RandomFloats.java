package wavesmith.compiler.opt;

import java.util.Random;
import java.util.function.Supplier;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;

/** Makes floating-point expressions whose outcome does not depend on the bits of any NaN. */
final class RandomFloats {
    private static final double[] CONSTANTS = {0, -0.0, 1, -1, 0.5, 2, 4, -4, 3, 0.1, 1000, Double.POSITIVE_INFINITY};

    private final Random random;
    private final RandomValues values;
    private final Supplier<Node> words;
    private final Supplier<Node> bools;

    RandomFloats(Random random, RandomValues values, Supplier<Node> words, Supplier<Node> bools) {
        this.random = random;
        this.values = values;
        this.words = words;
        this.bools = bools;
    }

    /** A bool or a dword. */
    Node outcome() {
        if (random.nextBoolean()) {
            return values.op(Op.F32_TO_S32, values.op(Op.FMUL32, expression("32", 3), values.f32(4099)));
        }
        String format = new String[] {"16", "32", "64"}[random.nextInt(3)];
        Op compare = Op.valueOf("FCMP" + format);
        return values.compare(compare, values.predicate(compare), expression(format, 2), expression(format, 2));
    }

    private Node expression(String format, int depth) {
        if (depth == 0) {
            return leaf(format);
        }
        int less = random.nextInt(4) == 0 ? 0 : depth - 1;
        return switch (random.nextInt(11)) {
            case 0, 1 -> op("FNEG", format, expression(format, depth - 1));
            case 2 -> op("FABS", format, expression(format, depth - 1));
            case 3 -> op("FADD", format, expression(format, depth - 1), expression(format, less));
            case 4 -> op("FMUL", format, expression(format, depth - 1), expression(format, less));
            case 5 -> op("FMA", format, expression(format, less), expression(format, less), expression(format, less));
            case 6, 7 ->
                op(
                        random.nextBoolean() ? "FMIN" : "FMAX",
                        format,
                        op("FCANON", format, expression(format, depth - 1)),
                        op("FCANON", format, expression(format, less)));
            case 8 ->
                format.equals("64")
                        ? leaf(format)
                        : values.op(Op.SELECT32, bools.get(), expression(format, less), expression(format, less));
            default -> conversion(format, depth);
        };
    }

    private Node conversion(String format, int depth) {
        boolean isFirstKind = random.nextBoolean();
        return switch (format) {
            case "16" ->
                isFirstKind
                        ? values.op(Op.F32_TO_F16, expression("32", depth))
                        : values.op(Op.LSHR32, expression("2X16", depth), values.i32(16L * random.nextInt(2)));
            case "2X16" -> values.op(Op.PACK16, expression("16", depth - 1), expression("16", depth - 1));
            case "32" ->
                isFirstKind
                        ? values.op(Op.F16_TO_F32, expression("16", depth - 1))
                        : values.op(Op.F64_TO_F32, expression("64", depth - 1));
            default -> values.op(Op.F32_TO_F64, expression("32", depth));
        };
    }

    private Node leaf(String format) {
        FloatFormat element = FloatFormat.of(format);
        if (random.nextInt(3) == 0) {
            long bits = element.encode(CONSTANTS[random.nextInt(CONSTANTS.length)]);
            long high = format.equals("2X16") ? element.encode(CONSTANTS[random.nextInt(CONSTANTS.length)]) : 0;
            return format.equals("64") ? values.i64(bits) : values.i32(bits | high << 16);
        }
        return switch (format) {
            case "32" ->
                random.nextInt(3) == 0
                        ? words.get()
                        : values.op(random.nextBoolean() ? Op.S32_TO_F32 : Op.U32_TO_F32, words.get());
            case "64" -> values.tuple(words.get(), words.get());
            default -> words.get();
        };
    }

    private Node op(String verb, String format, Node... arguments) {
        return values.op(Op.valueOf(verb + format), arguments);
    }
}
