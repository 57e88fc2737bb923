package wavesmith.compiler.legalize.operations;

import static wavesmith.isa.Opcodes.*;

import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Predicate;
import wavesmith.compiler.ir.Type;
import wavesmith.isa.Feature;

/** Lowers the few groups of source operations that have a shorter form together, which lowering each would hide. */
public final class Idioms {
    private final SizedBuilder code;
    private final Values values;
    private final ScalarOperations scalars;
    private final PackedArithmetic packed;

    public Idioms(SizedBuilder code, Values values, ScalarOperations scalars) {
        this.code = code;
        this.values = values;
        this.scalars = scalars;
        this.packed = new PackedArithmetic(code, values, scalars);
    }

    /** Tells whether the node ends an idiom, and is lowered now. */
    public boolean lower(Node node) {
        if (node.is(Op.SELECT)) {
            return node.type().scalar().isFloatingPoint() ? lowerAsFraction(node) : lowerAsExtremum(node);
        }
        if (node.is(Op.FDIV) && isReciprocalRoot(node)) {
            lowerReciprocalRoot(node);
            return true;
        }
        return false;
    }

    private static boolean isCallOf(Node node, String intrinsic) {
        return node.is(Op.INTRINSIC) && node.detail(Function.class).intrinsic().equals(intrinsic);
    }

    /** OpenCL's fract is {@code isnan(x) ? x : minnum(x - floor(x), below one)}. The hardware's differs for infinities. */
    private boolean lowerAsFraction(Node select) {
        Node test = select.arg(0);
        Node x = select.arg(1);
        Node least = select.arg(2);
        Type type = select.type();
        if (!test.is(Op.FCMP)
                || test.immediate() != Predicate.F_UNO
                || test.arg(0) != x
                || !isCallOf(least, "minnum")
                || type.isVector()
                || code.target().has(Feature.FRACTION_BUG)
                || type.kind() == Type.Kind.BFLOAT
                || (test.arg(1) != x && !test.arg(1).isConstant(0))) {
            return false;
        }
        Floats floats = scalars.formats.of(type);
        Node difference = least.arg(0);
        Node limit = values.scalar(least.arg(1));
        if (!difference.is(Op.FSUB)
                || difference.arg(0) != x
                || !isCallOf(difference.arg(1), "floor")
                || difference.arg(1).arg(0) != x
                || !limit.isConstant(floats.constant(1).immediate() - 1)) {
            return false;
        }
        Node value = values.scalar(x);
        Node isInfinite = floats.compare(Predicate.F_OEQ, floats.absolute(value), Double.POSITIVE_INFINITY);
        values.define(
                select,
                code.select(
                        isInfinite, limit, code.machine(floats.pick(V_FRACT_F16, V_FRACT_F32, V_FRACT_F64), value)));
        return true;
    }

    /** A select between the short integers that its condition compares. */
    private boolean lowerAsExtremum(Node select) {
        Node compare = select.arg(0);
        Type type = select.type();
        int bits = type.scalar().bits();
        if (bits >= 32 || bits == 1 || !compare.is(Op.ICMP) || Predicate.isEquality(compare.immediate())) {
            return false;
        }
        boolean isSwapped = compare.arg(0) != select.arg(1);
        if (compare.arg(isSwapped ? 1 : 0) != select.arg(1) || compare.arg(isSwapped ? 0 : 1) != select.arg(2)) {
            return false;
        }
        int predicate =
                (isSwapped ? Predicate.swapped(compare.immediate()) : (int) compare.immediate()) & ~Predicate.EQUAL;
        boolean isPacked = bits == 16 && type.lanes() > 1;
        Node[] first = isPacked ? values.words(values.of(select.arg(1))) : values.elements(values.of(select.arg(1)));
        Node[] second = isPacked ? values.words(values.of(select.arg(2))) : values.elements(values.of(select.arg(2)));
        Node[] results = new Node[first.length];
        for (int i = 0; i < results.length; i++) {
            results[i] = isPacked
                    ? packed.extremum(predicate, first[i], second[i])
                    : scalars.functions.extremum(predicate, first[i], second[i], bits);
        }
        values.define(select, isPacked ? values.fromWords(type, results) : values.fromElements(type, results));
        return true;
    }

    /** Whether a division by a square root may become one estimate, which takes the leave of both. */
    private boolean isReciprocalRoot(Node quotient) {
        Node root = quotient.arg(1);
        Type type = quotient.type().scalar();
        if (!isCallOf(root, "sqrt") || root.uses() > 1) {
            return false;
        }
        boolean isLoose = type.kind() == Type.Kind.HALF
                || (type.kind() == Type.Kind.FLOAT && quotient.has(Flags.APPROXIMATE | Flags.ULP_1));
        if (!isLoose || !quotient.has(Flags.CONTRACT) || !root.has(Flags.CONTRACT)) {
            return false;
        }
        if (quotient.has(Flags.ALLOW_RECIPROCAL | Flags.APPROXIMATE)) {
            return true;
        }
        for (Node numerator : values.elements(values.of(quotient.arg(0)))) {
            if (Math.abs(scalars.formats.of(type).valueOf(numerator)) != 1) {
                return false;
            }
        }
        return true;
    }

    private void lowerReciprocalRoot(Node quotient) {
        Floats floats = scalars.formats.of(quotient.type().scalar());
        Node[] numerators = values.elements(values.of(quotient.arg(0)));
        Node[] results = values.elements(values.of(quotient.arg(1).arg(0))).clone();
        for (int i = 0; i < results.length; i++) {
            Node root = scalars.floatDivision.reciprocalRoot(
                    floats, results[i], quotient.flags() & quotient.arg(1).flags());
            double numerator = floats.valueOf(numerators[i]);
            results[i] = numerator == 1
                    ? root
                    : numerator == -1 ? floats.negate(root) : floats.multiply(numerators[i], root, quotient.flags());
        }
        values.define(quotient, values.fromElements(quotient.type(), results));
    }
}
