package wavesmith.compiler.legalize.operations;

import wavesmith.compiler.ir.AtomicOp;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Predicate;
import wavesmith.compiler.ir.Type;

/** Computes what an atomic update leaves in memory, from the bits that were there and those of its operand. */
public final class Updates {
    private final SizedBuilder code;
    private final ScalarOperations scalars;
    private final Integers integers;

    public Updates(SizedBuilder code, ScalarOperations scalars) {
        this.code = code;
        this.scalars = scalars;
        this.integers = scalars.integers;
    }

    public Node apply(AtomicOp op, Type type, Node old, Node operand) {
        if (op == AtomicOp.XCHG) {
            return operand;
        }
        if (type.isInteger()) {
            return applyToIntegers(op, type.bits(), old, operand);
        }
        int bits = type.scalar().bits();
        if (type.lanes() == 2
                && type.scalar().kind() == Type.Kind.HALF
                && (op == AtomicOp.FADD || op == AtomicOp.FSUB)) {
            return code.op(Op.FADD2X16, old, op == AtomicOp.FSUB ? code.op(Op.FNEG2X16, operand) : operand);
        }
        Node[] results = new Node[type.lanes()];
        for (int i = 0; i < results.length; i++) {
            Node a = Packing.field(code, code.words(old), i * bits, bits);
            Node b = Packing.field(code, code.words(operand), i * bits, bits);
            results[i] = applyToFloats(op, type.scalar(), a, b);
        }
        return code.join(Packing.pack(code, results, bits));
    }

    private Node applyToFloats(AtomicOp op, Type type, Node a, Node b) {
        return switch (op) {
            case FADD -> scalars.floating(Op.FADD, type, 0, a, b);
            case FSUB -> scalars.floating(Op.FSUB, type, 0, a, b);
            case FMAX -> scalars.function("maxnum", type, 0, a, b, b);
            case FMIN -> scalars.function("minnum", type, 0, a, b, b);
            case FMAXIMUMNUM -> scalars.function("maximumnum", type, 0, a, b, b);
            case FMINIMUMNUM -> scalars.function("minimumnum", type, 0, a, b, b);
            case FMAXIMUM -> scalars.function("maximum", type, 0, a, b, b);
            default -> scalars.function("minimum", type, 0, a, b, b);
        };
    }

    private Node applyToIntegers(AtomicOp op, int bits, Node a, Node b) {
        Node zero = integers.constantLike(a, 0);
        return switch (op) {
            case ADD -> integers.add(a, b);
            case SUB -> integers.subtract(a, b);
            case AND -> integers.bitwise(Op.AND, a, b);
            case NAND -> integers.complement(integers.bitwise(Op.AND, a, b));
            case OR -> integers.bitwise(Op.OR, a, b);
            case XOR -> integers.bitwise(Op.XOR, a, b);
            case MAX -> scalars.functions.extremum(Predicate.SGT, a, b, bits);
            case MIN -> scalars.functions.extremum(Predicate.SLT, a, b, bits);
            case UMAX -> scalars.functions.extremum(Predicate.UGT, a, b, bits);
            case UMIN -> scalars.functions.extremum(Predicate.ULT, a, b, bits);
            case UINC_WRAP ->
                code.select(
                        integers.compare(Predicate.UGE, a, b, bits),
                        zero,
                        integers.add(a, integers.constantLike(a, 1)));
            case UDEC_WRAP ->
                scalars.functions.extremum(Predicate.ULT, integers.add(a, integers.constantLike(a, -1)), b, bits);
            case USUB_COND -> code.select(integers.compare(Predicate.UGE, a, b, bits), integers.subtract(a, b), a);
            default -> scalars.functions.saturating(Op.SUB, a, b, bits, false);
        };
    }
}
