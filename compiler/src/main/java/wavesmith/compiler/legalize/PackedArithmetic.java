package wavesmith.compiler.legalize;

import static wavesmith.isa.Opcodes.*;

import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Type;
import wavesmith.isa.Modifiers;

/** Works on several elements of a vector at once: on bits, on pairs of 16 bits and, where it can, on pairs of floats. */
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
        if (type.scalar().kind() == Type.Kind.FLOAT) {
            return floatPairs(node, name, a, b, c);
        }
        if (!Value.isPacked(type) || !covers(node, name, a, b)) {
            return null;
        }
        Node[] first = values.words(a);
        Node[] second = b.type.isVector() ? values.words(b) : first;
        Node[] third = values.words(c);
        Node[] results = new Node[first.length];
        for (int i = 0; i < results.length; i++) {
            results[i] = name.isEmpty()
                    ? operation(node, first[i], second[i])
                    : intrinsic(node, name, first[i], second[i], third[i]);
        }
        return values.fromWords(type, results);
    }

    private static boolean covers(Node node, String name, Value a, Value b) {
        Type element = node.type().scalar();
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
                    case "fma", "fmuladd", "minnum", "maxnum", "minimumnum", "maximumnum", "canonicalize" ->
                        element.kind() == Type.Kind.HALF;
                    default -> false;
                };
            default -> false;
        };
    }

    private static boolean isInWords(Value value) {
        return value.elements == null;
    }

    private Node operation(Node node, Node a, Node b) {
        return switch (node.op()) {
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
            default -> scalars.integers.bitwise(node.op(), a, b);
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
            case "smin" -> code.machine(V_PK_MIN_I16, a, b);
            case "smax" -> code.machine(V_PK_MAX_I16, a, b);
            case "umin" -> code.machine(V_PK_MIN_U16, a, b);
            case "umax" -> code.machine(V_PK_MAX_U16, a, b);
            case "uadd.sat" -> code.modified(V_PK_ADD_U16, Modifiers.CLAMP, a, b);
            case "usub.sat" -> code.modified(V_PK_SUB_U16, Modifiers.CLAMP, a, b);
            case "sadd.sat" -> code.modified(V_PK_ADD_I16, Modifiers.CLAMP, a, b);
            case "ssub.sat" -> code.modified(V_PK_SUB_I16, Modifiers.CLAMP, a, b);
            default -> funnel(a, b, c, name.equals("fshl"));
        };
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

    private @Nullable Value floatPairs(Node node, String name, Value a, Value b, Value c) {
        Op op = switch (node.op()) {
            case FADD, FSUB -> Op.FADD2X32;
            case FMUL -> Op.FMUL2X32;
            default -> name.equals("fma") || name.equals("fmuladd") ? Op.FMA2X32 : null;
        };
        if (op == null || !code.has(V_PK_FMA_F32)) {
            return null;
        }
        Node[] first = values.words(a);
        Node[] second = values.words(b);
        Node[] third = values.words(c);
        Node[] results = new Node[first.length];
        for (int i = 0; i + 1 < results.length; i += 2) {
            Node left = code.join(first, i, 2);
            Node right = node.is(Op.FSUB)
                    ? code.tuple(code.op(Op.FNEG32, second[i]), code.op(Op.FNEG32, second[i + 1]))
                    : code.join(second, i, 2);
            Node pair = op == Op.FMA2X32
                    ? code.promising(node.flags(), op, left, right, code.join(third, i, 2))
                    : code.promising(node.flags(), op, left, right);
            results[i] = code.low(pair);
            results[i + 1] = code.high(pair);
        }
        if (results.length % 2 != 0) {
            int last = results.length - 1;
            results[last] = scalars.apply(node, first[last], second[last], third[last]);
        }
        return values.fromWords(node.type(), results);
    }
}
