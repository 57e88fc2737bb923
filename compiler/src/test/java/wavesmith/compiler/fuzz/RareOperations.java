package wavesmith.compiler.fuzz;

import static wavesmith.compiler.fuzz.Choices.splat;

import java.math.BigInteger;
import java.util.List;
import java.util.stream.Stream;
import wavesmith.compiler.ir.Type;

/** Writes the generic operations that few programs use: on whole vectors, in fixed point, and on {@code fp128}. */
final class RareOperations {
    private final Scope scope;
    private final Choices choose;
    private final Draft draft;
    private final Expressions expressions;

    RareOperations(Scope scope) {
        this.scope = scope;
        this.choose = scope.choose;
        this.draft = scope.draft;
        this.expressions = scope.expressions;
    }

    void writeStatement() {
        scope.subject();
        Type integer = Type.integer(8 << choose.below(4));
        Type integers = choose.oneIn(4) ? Type.vector(integer, 2 + choose.below(3)) : integer;
        Type vector = Type.vector(choose.oneIn(3) ? choose.floatType() : integer, 2 + choose.below(3));
        switch (choose.below(10)) {
            case 0 -> scope.absorb(integers, draft.call(integers, "clmul", operand(integers), operand(integers)));
            case 1, 2 -> scope.absorb(integers, fixedPoint(integers));
            case 3 -> scope.absorb(integers, truncated(integers));
            case 4 -> scope.absorb(Type.integer(128), quadruple());
            case 5 -> writeReduction(vector);
            default -> writeRearrangement(vector);
        }
    }

    private String operand(Type type) {
        return type + " " + expressions.ofOrConstant(type, 1);
    }

    private String masked(Type type, BigInteger mask) {
        return draft.binary("and", type, expressions.of(type, 1), splat(type, mask));
    }

    /** The direction of rounding is left open, so every result is exact. Without saturation none overflows. */
    private String fixedPoint(Type type) {
        int bits = type.scalar().bits();
        String sign = choose.word("s u");
        String saturation = choose.word(" .sat");
        if (choose.oneIn(2)) {
            int scale = choose.below(saturation.isEmpty() ? bits / 2 : bits);
            BigInteger range = Integers.ones(saturation.isEmpty() ? bits / 2 - 1 : bits);
            String whole = masked(type, Integers.wrap(range.shiftLeft(scale), bits));
            return draft.intrinsic(sign + "mul.fix" + saturation, type, whole, masked(type, range) + ", i32 " + scale);
        }
        String divisor = draft.binary("or", type, masked(type, Integers.ones(bits / 2 - 1)), splat(type, 1));
        String multiple = draft.binary("mul", type, divisor, masked(type, Integers.ones(bits / 2 - 1)));
        if (sign.equals("s") && choose.oneIn(2)) {
            multiple = draft.binary("sub", type, splat(type, 0), multiple);
        }
        int scale = choose.below(saturation.isEmpty() ? bits / 2 : bits);
        return draft.intrinsic(sign + "div.fix" + saturation, type, multiple, divisor + ", i32 " + scale);
    }

    /** Out of its range a conversion is poison, and is not chosen. */
    private String truncated(Type type) {
        Type from = type.withScalar(choose.floatType());
        boolean isSigned = choose.oneIn(2);
        double limit = Math.scalb(1.0, type.scalar().bits() - (isSigned ? 1 : 0));
        String value = expressions.of(from, 1);
        String fits = draft.binary(
                "and",
                type.withScalar(Type.I1),
                draft.binary("fcmp ogt", from, value, splat(from, isSigned ? -limit : -1)),
                draft.binary("fcmp olt", from, value, splat(from, limit)));
        String converted = draft.cast(isSigned ? "fptosi" : "fptoui", from, value, type);
        return draft.select(type, fits, converted, choose.constant(type));
    }

    private String quadruple() {
        Type bits = Type.integer(128);
        List<String> values = Stream.generate(() -> "fp128 " + draft.value("bitcast " + operand(bits) + " to fp128"))
                .limit(2)
                .toList();
        String result = draft.value(
                switch (choose.below(4)) {
                    case 0 -> "fneg " + values.getFirst();
                    case 1 -> "call fp128 @llvm.fabs(" + values.getFirst() + ")";
                    case 2 -> "call fp128 @llvm.copysign(" + String.join(", ", values) + ")";
                    default -> "select " + operand(Type.I1) + ", " + String.join(", ", values);
                });
        return draft.value("bitcast fp128 " + result + " to i128");
    }

    private void writeReduction(Type vector) {
        Type element = vector.scalar();
        String bools = operand(vector.withScalar(Type.I1));
        if (element.isFloatingPoint() && choose.oneIn(2)) {
            String name = "vector.reduce." + choose.word("fadd fmul");
            scope.absorb(element, draft.call(element, name, operand(element), operand(vector)));
        } else if (element.isFloatingPoint()) {
            String name = "vector.reduce." + choose.word("fminimum fmaximum");
            scope.absorb(element, draft.call(element, name, operand(vector)));
        } else if (choose.oneIn(2)) {
            scope.absorb(element, draft.call(element, "experimental.cttz.elts", bools, "i1 false"));
        } else {
            String name = "experimental.vector.extract.last.active";
            scope.absorb(element, draft.call(element, name, operand(vector), bools, operand(element)));
        }
    }

    private void writeRearrangement(Type vector) {
        int lanes = vector.lanes();
        int parts = 2 + choose.below(2);
        Type wide = Type.vector(vector.scalar(), parts * lanes);
        String part = "i64 " + lanes * choose.below(parts);
        switch (choose.below(8)) {
            case 0 -> absorb(vector, "vector.reverse", operand(vector));
            case 1 -> absorb(vector, "vector.extract", operand(wide), part);
            case 2 -> absorb(wide, "vector.insert", operand(wide), operand(vector), part);
            case 3 -> {
                String name = "vector.splice." + choose.word("left right");
                absorb(vector, name, operand(vector), operand(vector), "i32 " + choose.below(lanes));
            }
            case 4 -> {
                Stream<String> operands = Stream.generate(() -> operand(vector)).limit(parts);
                absorb(wide, "vector.interleave" + parts, operands.toArray(String[]::new));
            }
            case 5 -> {
                Type struct =
                        Type.struct(Stream.generate(() -> vector).limit(parts).toList(), false);
                absorb(struct, "vector.deinterleave" + parts, operand(wide));
            }
            case 6 -> {
                String mask = operand(vector.withScalar(Type.I1));
                absorb(vector, "experimental.vector.compress", operand(vector), mask, operand(vector));
            }
            default -> absorb(vector.withScalar(Type.integer(vector.scalar().bits())), "stepvector");
        }
    }

    private void absorb(Type type, String intrinsic, String... operands) {
        scope.absorb(type, draft.call(type, intrinsic, operands));
    }
}
