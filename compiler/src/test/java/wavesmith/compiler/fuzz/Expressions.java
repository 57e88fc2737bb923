package wavesmith.compiler.fuzz;

import static wavesmith.compiler.fuzz.Choices.splat;

import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import wavesmith.compiler.ir.Type;

/**
 * Writes random expressions that have exactly one right value: nothing is poison, and neither the payload of a NaN nor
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
        if (depth <= 0 || choose.oneIn(8)) {
            String leaf = leaves.apply(type);
            return leaf != null ? leaf : depth > -2 ? converted(type, depth - 1) : choose.constant(type);
        }
        int below = depth - 1;
        return switch (choose.below(12)) {
            case 0 -> {
                Type condition = choose.oneIn(2) ? Type.I1 : bools(type);
                yield select(
                        type, condition, of(condition, below), ofOrConstant(type, below), ofOrConstant(type, below));
            }
            case 1, 2 -> converted(type, below);
            case 3 -> type.isVector() ? rearranged(type, below) : extracted(type, below);
            default ->
                type.scalar().isBool()
                        ? bool(type, below)
                        : type.scalar().isInteger() ? integer(type, below) : floating(type, below);
        };
    }

    private String ofOrConstant(Type type, int depth) {
        return choose.oneIn(3) ? choose.constant(type) : of(type, depth);
    }

    private static Type bools(Type type) {
        return type.withScalar(Type.I1);
    }

    private String binary(String op, Type type, String left, String right) {
        return draft.value(op + " " + type + " " + left + ", " + right);
    }

    private String cast(String op, Type from, String value, Type to) {
        return draft.value(op + " " + from + " " + value + " to " + to);
    }

    private String select(Type type, Type conditionType, String condition, String ifTrue, String ifFalse) {
        return draft.value(
                "select %s %s, %s %s, %s %s".formatted(conditionType, condition, type, ifTrue, type, ifFalse));
    }

    private String intrinsic(String name, Type type, String... operands) {
        String list =
                Arrays.stream(operands).map(operand -> type + " " + operand).collect(Collectors.joining(", "));
        boolean hasFlag = List.of("abs", "ctlz", "cttz").contains(name);
        return draft.value("call " + type + " @llvm." + name + "(" + list + (hasFlag ? ", i1 false)" : ")"));
    }

    /** The value with any NaN replaced by the one whose bits are agreed. */
    String settled(Type type, String value) {
        if (!type.scalar().isFloatingPoint()) {
            return value;
        }
        return select(type, bools(type), binary("fcmp uno", type, value, value), splat(type, Double.NaN), value);
    }

    /** A value of one type that is mixed from the bits of a value of another. */
    String folded(Type from, String value, Type to) {
        Type source = Type.integer(from.bits());
        Type result = Type.integer(to.bits());
        String bits = cast("bitcast", from, settled(from, value), source);
        String sum = convert(source, bits, result);
        for (int at = to.bits(); at < from.bits() && at < 8 * to.bits(); at += to.bits()) {
            sum = binary("xor", result, sum, convert(source, binary("lshr", source, bits, "" + at), result));
        }
        return cast("bitcast", result, sum, to);
    }

    private String bool(Type type, int depth) {
        Type compared = type.withScalar(choose.oneIn(3) ? choose.floatType() : plainInteger(type));
        if (choose.oneIn(3)) {
            return binary(choose.word("and or xor"), type, of(type, depth), ofOrConstant(type, depth));
        }
        String test = compared.scalar().isInteger()
                ? "icmp " + choose.word("eq ne ult ule ugt uge slt sle sgt sge")
                : "fcmp " + choose.word("oeq ogt oge olt ole one ord uno ueq ugt uge ult ule une");
        return binary(test, compared, of(compared, depth), ofOrConstant(compared, depth));
    }

    private Type plainInteger(Type shape) {
        return shape.isVector() ? Type.integer(8 << choose.below(4)) : choose.integerType();
    }

    private String integer(Type type, int depth) {
        int bits = type.scalar().bits();
        String left = of(type, depth);
        return switch (choose.below(16)) {
            case 0, 1, 2 -> binary(choose.word("shl lshr ashr"), type, left, shiftAmount(type, depth));
            case 3 -> choose.oneIn(2) && bits <= 64 ? quotient(type, left, depth) : narrowed(type, left, depth);
            case 4 -> intrinsic(choose.word("smin smax umin umax"), type, left, ofOrConstant(type, depth));
            case 5 -> intrinsic(choose.word("uadd usub sadd ssub") + ".sat", type, left, ofOrConstant(type, depth));
            case 6 ->
                intrinsic(choose.word("abs ctpop ctlz cttz bitreverse" + (bits % 16 == 0 ? " bswap" : "")), type, left);
            case 7 ->
                intrinsic(
                        choose.word("fshl fshr"),
                        type,
                        left,
                        choose.oneIn(2) ? left : of(type, depth),
                        ofOrConstant(type, 0));
            default -> binary(choose.word("add add sub mul and and or xor"), type, left, ofOrConstant(type, depth));
        };
    }

    private String shiftAmount(Type type, int depth) {
        int bits = type.scalar().bits();
        if (choose.oneIn(3)) {
            return binary("and", type, of(type, depth), splat(type, Integer.highestOneBit(bits) - 1));
        }
        return splat(type, choose.below(bits) & (choose.oneIn(2) ? -8 : -1));
    }

    /** The divisor is neither 0 nor -1. */
    private String quotient(Type type, String dividend, int depth) {
        String divisor = ofOrConstant(type, depth);
        String isHarmful = binary("icmp ult", type, binary("add", type, divisor, splat(type, 1)), splat(type, 2));
        return binary(
                choose.word("udiv sdiv urem srem"),
                type,
                dividend,
                select(type, bools(type), isHarmful, splat(type, 3), divisor));
    }

    /** Operands so small that the promise not to wrap is kept. */
    private String narrowed(Type type, String left, int depth) {
        String mask = splat(type, Integers.ones(1 + choose.below((type.scalar().bits() - 1) / 2)));
        String right = binary("and", type, ofOrConstant(type, depth), mask);
        return binary(choose.word("add mul") + " nuw nsw", type, binary("and", type, left, mask), right);
    }

    private String floating(Type type, int depth) {
        boolean isBfloat = type.scalar().kind() == Type.Kind.BFLOAT;
        String left = of(type, depth);
        return switch (choose.below(12)) {
            case 0, 1 -> draft.value("fneg " + type + " " + left);
            case 2 -> intrinsic("fabs", type, left);
            case 3 -> intrinsic(choose.word("floor ceil rint trunc sqrt"), type, left);
            case 4 -> intrinsic("copysign", type, left, settled(type, of(type, depth)));
            case 5, 6 -> bounded(type, left, depth);
            case 7 ->
                isBfloat ? left : intrinsic("fma", type, left, ofOrConstant(type, depth), ofOrConstant(type, depth));
            default -> binary(choose.word("fadd fadd fsub fmul fmul fdiv"), type, left, ofOrConstant(type, depth));
        };
    }

    /** Adding zero makes a zero of either sign positive. */
    private String bounded(Type type, String value, int depth) {
        String quiet = binary("fadd", type, value, splat(type, 0));
        String bound = choose.oneIn(2)
                ? intrinsic(
                        "minnum",
                        type,
                        intrinsic("maxnum", type, quiet, splat(type, 0)),
                        splat(type, 1 + choose.below(2)))
                : intrinsic(
                        choose.word("minnum maxnum minimum maximum"),
                        type,
                        quiet,
                        settled(type, ofOrConstant(type, depth)));
        return binary("fadd", type, bound, splat(type, 0));
    }

    private String converted(Type to, int depth) {
        if (choose.oneIn(4) && to.bits() % 16 == 0) {
            Type element = choose.oneIn(3) ? choose.floatType() : Type.integer(8 << choose.below(4));
            int count = to.bits() / element.bits();
            if (count * element.bits() == to.bits() && count <= 16) {
                Type from = count == 1 ? element : Type.vector(element, count);
                return cast("bitcast", from, settled(from, of(from, depth)), to);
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
            return cast(source.bits() > result.bits() ? "trunc" : choose.word("zext sext"), from, value, to);
        }
        // LLVM itself rounds twice on the way to bfloat.
        if (!source.equals(Type.FLOAT) && (result.equals(Type.BFLOAT) || source.equals(Type.BFLOAT))) {
            return result.equals(Type.FLOAT)
                    ? cast("fpext", from, value, to)
                    : convert(floats, convert(from, value, floats), to);
        }
        if (source.isInteger()) {
            return cast(choose.word("uitofp sitofp"), from, value, to);
        }
        if (result.isInteger()) {
            return draft.value("call %s @llvm.%s.sat(%s %s)".formatted(to, choose.word("fptosi fptoui"), from, value));
        }
        return cast(source.bits() > result.bits() ? "fptrunc" : "fpext", from, value, to);
    }

    private String extracted(Type type, int depth) {
        if (type.bits() > 64 || Integer.bitCount(type.bits()) > 1) {
            return of(type, depth);
        }
        Type vector = Type.vector(type, 2 + choose.below(3));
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
                ? binary("and", Type.I32, of(Type.I32, depth), "" + (Integer.highestOneBit(vector.lanes()) - 1))
                : "" + choose.below(vector.lanes());
    }
}
