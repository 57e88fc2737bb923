package wavesmith.compiler.legalize.operations;

import static wavesmith.isa.Opcodes.*;

import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Predicate;
import wavesmith.compiler.ir.Type;
import wavesmith.isa.Modifiers;

/** Works on several elements of a vector at once: on bits, and on pairs of 16 bits. Floats are paired later, where that pays. */
final class PackedArithmetic {
    private static final long PAIR_SIGNS = 0x80008000L;

    private final SizedBuilder code;
    private final Values values;
    private final ScalarOperations scalars;
    private final Floats halves;

    PackedArithmetic(SizedBuilder code, Values values, ScalarOperations scalars) {
        this.code = code;
        this.values = values;
        this.scalars = scalars;
        this.halves = Floats.halfPairs(code);
    }

    /** Gives null if the elements must be treated one by one. */
    @Nullable
    Value lower(Node node, Value a, Value b, Value c) {
        Type type = node.type();
        if (type.lanes() < 2 || !type.equals(a.type)) {
            return null;
        }
        String name = node.is(Op.INTRINSIC) ? node.detail(Function.class).intrinsic() : "";
        if (!Value.isPacked(type) || !covers(node, name, a, b)) {
            return null;
        }
        Node[] first = values.words(a);
        Node[] second = b.type.isVector() ? values.words(b) : first;
        Node[] third = values.words(c);
        Node[] results = new Node[first.length];
        for (int i = 0; i < results.length; i++) {
            results[i] = name.isEmpty()
                    ? operation(node.op(), node, first[i], second[i])
                    : intrinsic(node, name, first[i], second[i], third[i]);
        }
        return values.fromWords(type, results);
    }

    private boolean covers(Node node, String name, Value a, Value b) {
        Type element = node.type().scalar();
        if (!code.has(V_PK_ADD_F16) && !isOnBits(node.op(), name)) {
            return false;
        }
        return switch (node.op()) {
            case AND, OR, XOR -> element.bits() == 16 || isInWords(a) || isInWords(b);
            case ADD, SUB, MUL, SHL, LSHR, ASHR, FNEG -> element.bits() == 16;
            case FADD, FSUB, FMUL -> element.kind() == Type.Kind.HALF;
            case INTRINSIC ->
                switch (name) {
                    case "fabs",
                            "copysign",
                            "abs",
                            "bswap",
                            "smin",
                            "smax",
                            "umin",
                            "umax",
                            "uadd.sat",
                            "usub.sat",
                            "sadd.sat",
                            "ssub.sat",
                            "fshl",
                            "fshr" -> element.bits() == 16;
                    case "fma",
                            "fmuladd",
                            "minnum",
                            "maxnum",
                            "minimumnum",
                            "maximumnum",
                            "minimum",
                            "maximum",
                            "canonicalize" -> element.kind() == Type.Kind.HALF;
                    default -> false;
                };
            default -> false;
        };
    }

    private static boolean isOnBits(Op op, String name) {
        return op == Op.AND
                || op == Op.OR
                || op == Op.XOR
                || op == Op.FNEG
                || name.equals("fabs")
                || name.equals("copysign")
                || name.equals("bswap");
    }

    private static boolean isInWords(Value value) {
        return value.elements == null;
    }

    private Node operation(Op op, Node node, Node a, Node b) {
        return switch (op) {
            case ADD -> code.machine(V_PK_ADD_U16, a, b);
            case SUB -> code.machine(V_PK_SUB_I16, a, b);
            case MUL -> code.machine(V_PK_MUL_LO_U16, a, b);
            case SHL -> code.machine(V_PK_LSHLREV_B16, b, a);
            case LSHR -> code.machine(V_PK_LSHRREV_B16, b, a);
            case ASHR -> code.machine(V_PK_ASHRREV_I16, b, a);
            case FNEG -> isHalf(node) ? halves.negate(a) : code.xor(a, PAIR_SIGNS);
            case FADD -> halves.add(a, b, node.flags());
            case FSUB -> halves.subtract(a, b, node.flags());
            case FMUL -> halves.multiply(a, b, node.flags());
            default -> scalars.integers.bitwise(op, a, b);
        };
    }

    private static boolean isHalf(Node node) {
        return node.type().scalar().kind() == Type.Kind.HALF;
    }

    private Node intrinsic(Node node, String name, Node a, Node b, Node c) {
        return switch (name) {
            case "fabs" -> isHalf(node) ? halves.absolute(a) : code.and(a, ~PAIR_SIGNS);
            case "copysign" -> code.blend(code.i32(~PAIR_SIGNS), a, b);
            case "fma", "fmuladd" -> halves.fma(a, b, c, node.flags());
            case "minnum", "minimumnum" -> halves.extremum(a, b, false, node.flags());
            case "maxnum", "maximumnum" -> halves.extremum(a, b, true, node.flags());
            case "canonicalize" -> halves.canonicalize(a);
            case "abs" -> code.machine(V_PK_MAX_I16, a, code.machine(V_PK_SUB_I16, code.i32(0), a));
            case "bswap" -> code.op(Op.PERM32, a, a, code.i32(0x02030001));
            case "smin" -> extremum(Predicate.SLT, a, b);
            case "smax" -> extremum(Predicate.SGT, a, b);
            case "umin" -> extremum(Predicate.ULT, a, b);
            case "umax" -> extremum(Predicate.UGT, a, b);
            case "minimum", "maximum" -> strictExtremum(a, b, name.equals("maximum"), node.flags());
            case "uadd.sat" -> code.modified(V_PK_ADD_U16, Modifiers.CLAMP, a, b);
            case "usub.sat" -> code.modified(V_PK_SUB_U16, Modifiers.CLAMP, a, b);
            case "sadd.sat" -> code.modified(V_PK_ADD_I16, Modifiers.CLAMP, a, b);
            case "ssub.sat" -> code.modified(V_PK_SUB_I16, Modifiers.CLAMP, a, b);
            default -> funnel(a, b, c, name.equals("fshl"));
        };
    }

    /** The elements that a strict predicate prefers. */
    Node extremum(int predicate, Node a, Node b) {
        int opcode = switch (predicate) {
            case Predicate.SLT -> V_PK_MIN_I16;
            case Predicate.SGT -> V_PK_MAX_I16;
            case Predicate.ULT -> V_PK_MIN_U16;
            default -> V_PK_MAX_U16;
        };
        return code.machine(opcode, a, b);
    }

    private Node strictExtremum(Node a, Node b, boolean isMaximum, int flags) {
        if (code.has(V_PK_MAXIMUM_F16)) {
            return code.machine(isMaximum ? V_PK_MAXIMUM_F16 : V_PK_MINIMUM_F16, a, b);
        }
        if (code.has(V_PK_MAXIMUM3_F16)) {
            return code.machine(isMaximum ? V_PK_MAXIMUM3_F16 : V_PK_MINIMUM3_F16, a, b, b);
        }
        Node pair = code.promising(flags, isMaximum ? Op.FMAX2X16 : Op.FMIN2X16, a, b);
        Floats half = scalars.formats.half();
        Node high = half.unlessUnordered(code.lshr(pair, 16), code.lshr(a, 16), code.lshr(b, 16), flags);
        return Packing.halves(code, half.unlessUnordered(pair, a, b, flags), high);
    }

    /** Halves the number of dwords of a vector of 16-bit elements until one is left, if the order does not matter. */
    Value foldPairs(Node reduction, String name, Value vector) {
        Type element = vector.type.scalar();
        boolean isOrdered = reduction.argCount() == 2 && !reduction.has(Flags.REASSOCIATE);
        if (!code.has(V_PK_ADD_F16)
                || element.bits() != 16
                || element.kind() == Type.Kind.BFLOAT
                || vector.type.lanes() % 2 != 0
                || isOrdered) {
            return vector;
        }
        Op op = Elementwise.operatorNamed(name);
        Node[] words = values.words(vector).clone();
        for (int count = words.length; count > 1; count = (count + 1) / 2) {
            for (int i = 0; i < count / 2; i++) {
                Node other = words[count - 1 - i];
                words[i] = op == Op.INTRINSIC
                        ? intrinsic(reduction, name, words[i], other, other)
                        : operation(op, reduction, words[i], other);
            }
        }
        return values.fromWhole(Type.vector(element, 2), words[0]);
    }

    /** The hardware takes each amount modulo 16, so the other operand first moves by the one bit that it must. */
    private Node funnel(Node high, Node low, Node amount, boolean isLeft) {
        int toward = isLeft ? V_PK_LSHLREV_B16 : V_PK_LSHRREV_B16;
        int away = isLeft ? V_PK_LSHRREV_B16 : V_PK_LSHLREV_B16;
        Node kept = code.machine(toward, amount, isLeft ? high : low);
        if (high == low) {
            return code.or(kept, code.machine(away, code.machine(V_PK_SUB_I16, code.i32(0), amount), low));
        }
        Node other = code.machine(away, code.i32(0x00010001), isLeft ? low : high);
        return code.or(kept, code.machine(away, code.xor(amount, 0x000f000f), other));
    }
}
