package wavesmith.compiler.fuzz;

import static wavesmith.compiler.fuzz.Choices.splat;

import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import wavesmith.compiler.ir.Type;
import wavesmith.isa.Opcodes;

/**
 * Writes random expressions that have exactly one right value: no poison is used, and neither the payload of a NaN nor
 * the sign of a zero that LLVM leaves open can be seen.
 */
final class Expressions {
    private final Choices choose;
    private final Draft draft;
    private final Function<Type, String> leaves;

    /** The leaves give a value of a type that is at hand, or null. */
    Expressions(Choices choose, Draft draft, Function<Type, String> leaves) {
        this.choose = choose;
        this.draft = draft;
        this.leaves = leaves;
    }

    String of(Type type, int depth) {
        List<String> recent = draft.recent(this, type);
        if (!recent.isEmpty() && choose.oneIn(depth <= 0 ? 3 : 10)) {
            return choose.among(recent);
        }
        String value = depth <= 0 || choose.oneIn(8) ? leaf(type, depth) : compound(type, depth - 1);
        recent.add(value);
        return value;
    }

    /** Lets the rest of the statement use a value. */
    void offer(Type type, String value) {
        draft.recent(this, type).add(value);
    }

    String ofOrConstant(Type type, int depth) {
        return choose.oneIn(3) ? choose.constant(type) : of(type, depth);
    }

    private String leaf(Type type, int depth) {
        String leaf = leaves.apply(type);
        return leaf != null ? leaf : depth > -2 ? converted(type, depth - 1) : choose.constant(type);
    }

    private String compound(Type type, int depth) {
        return switch (choose.below(14)) {
            case 0 -> {
                Type condition = choose.oneIn(2) ? Type.I1 : bools(type);
                yield draft.value("select " + condition + " " + of(condition, depth) + ", " + type + " "
                        + ofOrConstant(type, depth) + ", " + type + " " + ofOrConstant(type, depth));
            }
            case 1, 2 -> converted(type, depth);
            case 3 -> type.isVector() ? rearranged(type, depth) : extracted(type, depth);
            case 4, 5 -> new Idiom(choose, draft, type, leaf -> of(leaf, depth - 1)).write();
            default ->
                type.scalar().isBool()
                        ? bool(type, depth)
                        : type.scalar().isInteger() ? integer(type, depth) : floating(type, depth);
        };
    }

    private static Type bools(Type type) {
        return type.withScalar(Type.I1);
    }

    /** The value with any NaN replaced by the one whose bits are agreed. */
    String settled(Type type, String value) {
        if (!type.scalar().isFloatingPoint()) {
            return value;
        }
        return draft.select(type, draft.binary("fcmp uno", type, value, value), splat(type, Double.NaN), value);
    }

    /** A value of one type that is mixed from the bits of a value of another. */
    String folded(Type from, String value, Type to) {
        if (from.equals(to) && from.isInteger()) {
            return value;
        }
        Type source = Type.integer(from.bits());
        Type result = Type.integer(to.bits());
        String bits = draft.cast("bitcast", from, settled(from, value), source);
        String sum = convert(source, bits, result);
        for (int at = to.bits(); at < from.bits() && at < 8 * to.bits(); at += to.bits()) {
            sum = draft.binary(
                    "xor", result, sum, convert(source, draft.binary("lshr", source, bits, "" + at), result));
        }
        return draft.cast("bitcast", result, sum, to);
    }

    /** A sum that depends on the bits of a value of another type. */
    String mixed(Type type, String sum, Type otherType, String other) {
        Type bits = Type.integer(type.bits());
        String difference = draft.binary("sub", bits, folded(otherType, other, bits), folded(type, sum, bits));
        return draft.cast("bitcast", bits, difference, type);
    }

    private String bool(Type type, int depth) {
        Type compared = type.withScalar(choose.oneIn(3) ? choose.floatType() : plainInteger(type));
        if (choose.oneIn(3)) {
            return draft.binary(choose.word("and or xor"), type, of(type, depth), ofOrConstant(type, depth));
        }
        if (compared.scalar().isFloatingPoint() && choose.oneIn(4)) {
            // Whether a NaN is quiet is left open, so both kinds are tested or neither.
            int classes = choose.below(256) << 2 | 3 * choose.below(2);
            return draft.value(
                    "call %s @llvm.is.fpclass(%s %s, i32 %d)".formatted(type, compared, of(compared, depth), classes));
        }
        String test = compared.scalar().isInteger()
                ? "icmp " + choose.word("eq ne ult ule ugt uge slt sle sgt sge")
                : "fcmp " + choose.word("oeq ogt oge olt ole one ord uno ueq ugt uge ult ule une");
        return draft.binary(test, compared, of(compared, depth), ofOrConstant(compared, depth));
    }

    private Type plainInteger(Type shape) {
        return shape.isVector() ? Type.integer(8 << choose.below(4)) : choose.integerType();
    }

    private String integer(Type type, int depth) {
        int bits = type.scalar().bits();
        String left = of(type, depth);
        return switch (choose.below(18)) {
            case 8 -> type.isVector() ? compared(type, depth) : overflowing(type, left, depth);
            case 9 -> type.equals(Type.I32) ? native32(left, depth) : compared(type, depth);
            case 0, 1, 2 -> draft.binary(choose.word("shl lshr ashr"), type, left, shiftAmount(type, depth));
            case 3 -> choose.oneIn(bits <= 64 ? 2 : 8) ? quotient(type, left, depth) : narrowed(type, left, depth);
            case 4 -> draft.intrinsic(choose.word("smin smax umin umax"), type, left, ofOrConstant(type, depth));
            case 5 ->
                draft.intrinsic(choose.word("uadd usub sadd ssub") + ".sat", type, left, ofOrConstant(type, depth));
            case 6 ->
                draft.intrinsic(
                        choose.word("abs ctpop ctlz cttz bitreverse" + (bits % 16 == 0 ? " bswap" : "")), type, left);
            case 7 ->
                draft.intrinsic(
                        choose.word("fshl fshr"),
                        type,
                        left,
                        choose.oneIn(2) ? left : of(type, depth),
                        ofOrConstant(type, 0));
            default ->
                draft.binary(choose.word("add add sub mul and and or xor"), type, left, ofOrConstant(type, depth));
        };
    }

    private String compared(Type type, int depth) {
        Type from = type.withScalar(plainInteger(type));
        return draft.value("call %s @llvm.%s(%s %s, %3$s %s)"
                .formatted(type, choose.word("scmp ucmp"), from, of(from, depth), ofOrConstant(from, depth)));
    }

    /** Where it overflows, the operation with a promise is poison, and is not chosen. */
    private String overflowing(Type type, String left, int depth) {
        String sign = choose.word("s u");
        String op = choose.word(type.bits() <= 64 ? "add sub mul" : "add sub");
        String right = ofOrConstant(type, depth);
        String pair = "{" + type + ", i1}";
        String both = draft.value(
                "call %s @llvm.%s.with.overflow(%s %s, %3$s %s)".formatted(pair, sign + op, type, left, right));
        String wrapped = draft.value("extractvalue " + pair + " " + both + ", 0");
        String overflows = draft.value("extractvalue " + pair + " " + both + ", 1");
        offer(type, wrapped);
        offer(Type.I1, overflows);
        String result = choose.oneIn(2) ? wrapped : draft.binary(op + " n" + sign + "w", type, left, right);
        return draft.select(type, overflows, ofOrConstant(type, depth), result);
    }

    private String native32(String left, int depth) {
        if (choose.oneIn(2) || !choose.mayUse(Opcodes.V_PERM_B32)) {
            int offset = choose.below(32);
            String width = "" + choose.below(Math.min(32, 33 - offset));
            return draft.intrinsic(choose.word("amdgcn.ubfe amdgcn.sbfe"), Type.I32, left, "" + offset, width);
        }
        int selector =
                IntStream.range(0, 4).map(i -> choose.below(14) << (8 * i)).sum();
        return draft.intrinsic("amdgcn.perm", Type.I32, left, ofOrConstant(Type.I32, depth), "" + selector);
    }

    private String shiftAmount(Type type, int depth) {
        int bits = type.scalar().bits();
        if (choose.oneIn(3)) {
            return draft.binary("and", type, of(type, depth), splat(type, Integer.highestOneBit(bits) - 1));
        }
        return splat(type, choose.below(bits) & (choose.oneIn(2) ? -8 : -1));
    }

    /** The divisor is neither 0 nor -1. */
    private String quotient(Type type, String dividend, int depth) {
        String divisor = ofOrConstant(type, depth);
        String isHarmful =
                draft.binary("icmp ult", type, draft.binary("add", type, divisor, splat(type, 1)), splat(type, 2));
        return draft.binary(
                choose.word("udiv sdiv urem srem"),
                type,
                dividend,
                draft.select(type, isHarmful, splat(type, 3), divisor));
    }

    /** Operands so small that the promise not to wrap is kept. */
    private String narrowed(Type type, String left, int depth) {
        String mask = splat(type, Integers.ones(1 + choose.below((type.scalar().bits() - 1) / 2)));
        String right = draft.binary("and", type, ofOrConstant(type, depth), mask);
        return draft.binary(choose.word("add mul") + " nuw nsw", type, draft.binary("and", type, left, mask), right);
    }

    private String floating(Type type, int depth) {
        boolean isBfloat = type.scalar().kind() == Type.Kind.BFLOAT;
        String left = of(type, depth);
        return switch (choose.below(13)) {
            case 8 -> isBfloat ? left : scaled(type, left, depth);
            case 0, 1 -> draft.value("fneg " + type + " " + left);
            case 2 -> draft.intrinsic("fabs", type, left);
            case 3 ->
                draft.intrinsic(choose.word("floor ceil rint trunc sqrt round roundeven canonicalize"), type, left);
            case 4 -> draft.intrinsic("copysign", type, left, settled(type, of(type, depth)));
            case 5, 6 -> bounded(type, left, depth);
            case 7 ->
                isBfloat
                        ? left
                        : draft.intrinsic("fma", type, left, ofOrConstant(type, depth), ofOrConstant(type, depth));
            default ->
                draft.binary(choose.word("fadd fadd fsub fmul fmul fdiv"), type, left, ofOrConstant(type, depth));
        };
    }

    private String scaled(Type type, String value, int depth) {
        Type exponent = type.withScalar(Type.I32);
        return draft.value(
                "call %s @llvm.ldexp(%1$s %s, %s %s)".formatted(type, value, exponent, ofOrConstant(exponent, depth)));
    }

    /** Adding zero makes a zero of either sign positive. */
    private String bounded(Type type, String value, int depth) {
        String quiet = draft.binary("fadd", type, value, splat(type, 0));
        String bound = choose.oneIn(2)
                ? draft.intrinsic(
                        "minnum",
                        type,
                        draft.intrinsic("maxnum", type, quiet, splat(type, 0)),
                        splat(type, 1 + choose.below(2)))
                : draft.intrinsic(
                        choose.word("minnum maxnum minimum maximum minimumnum maximumnum"),
                        type,
                        quiet,
                        settled(type, ofOrConstant(type, depth)));
        return draft.binary("fadd", type, bound, splat(type, 0));
    }

    private String converted(Type to, int depth) {
        if (choose.oneIn(4) && to.bits() % 16 == 0) {
            Type element = choose.oneIn(3) ? choose.floatType() : Type.integer(8 << choose.below(4));
            int count = to.bits() / element.bits();
            if (count * element.bits() == to.bits() && count <= 16) {
                Type from = count == 1 ? element : Type.vector(element, count);
                return draft.cast("bitcast", from, settled(from, of(from, depth)), to);
            }
        }
        Type from = to.withScalar(choose.oneIn(3) ? choose.floatType() : choose.oneIn(6) ? Type.I1 : plainInteger(to));
        return convert(from, of(from, depth), to);
    }

    private String convert(Type from, String value, Type to) {
        Type source = from.scalar();
        Type result = to.scalar();
        Type floats = to.withScalar(Type.FLOAT);
        if (source.equals(result)) {
            return value;
        }
        if (source.isInteger() && result.isInteger()) {
            return draft.cast(source.bits() > result.bits() ? "trunc" : choose.word("zext sext"), from, value, to);
        }
        // LLVM itself rounds twice on the way to bfloat.
        if (!source.equals(Type.FLOAT) && (result.equals(Type.BFLOAT) || source.equals(Type.BFLOAT))) {
            return result.equals(Type.FLOAT)
                    ? draft.cast("fpext", from, value, to)
                    : convert(floats, convert(from, value, floats), to);
        }
        if (source.isInteger()) {
            return draft.cast(choose.word("uitofp sitofp"), from, value, to);
        }
        if (result.isInteger()) {
            return draft.value("call %s @llvm.%s.sat(%s %s)".formatted(to, choose.word("fptosi fptoui"), from, value));
        }
        return draft.cast(source.bits() > result.bits() ? "fptrunc" : "fpext", from, value, to);
    }

    private String extracted(Type type, int depth) {
        if (type.bits() > 64 || Integer.bitCount(type.bits()) > 1) {
            return of(type, depth);
        }
        Type vector = Type.vector(type, 2 + choose.below(3));
        if (type.isInteger() && choose.oneIn(4)) {
            String op = choose.word("add mul and or xor smin smax umin umax");
            return draft.value("call %s @llvm.vector.reduce.%s(%s %s)".formatted(type, op, vector, of(vector, depth)));
        }
        return draft.value("extractelement " + vector + " " + of(vector, depth) + ", i32 " + index(vector, depth));
    }

    private String rearranged(Type type, int depth) {
        if (choose.oneIn(2)) {
            return draft.value("insertelement %s %s, %s %s, i32 %s"
                    .formatted(type, of(type, depth), type.scalar(), of(type.scalar(), depth), index(type, depth)));
        }
        String mask = IntStream.range(0, type.lanes())
                .mapToObj(_ -> "i32 " + choose.below(type.lanes() * (1 + choose.below(2))))
                .collect(Collectors.joining(", ", "<", ">"));
        return draft.value("shufflevector %s %s, %s %s, %s %s"
                .formatted(type, of(type, depth), type, ofOrConstant(type, depth), type.withScalar(Type.I32), mask));
    }

    private String index(Type vector, int depth) {
        return choose.oneIn(3)
                ? draft.binary("and", Type.I32, of(Type.I32, depth), "" + (Integer.highestOneBit(vector.lanes()) - 1))
                : "" + choose.below(vector.lanes());
    }
}
