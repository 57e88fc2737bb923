package wavesmith.compiler.machine.pair;

import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;

/** What a packed instruction works on two of. */
enum Element {
    /** The halves of one register: putting two together takes an instruction. */
    HALF(Op.FNEG16),
    /** An aligned pair of registers: the allocator puts two side by side for nothing, unless they have other neighbours. */
    FLOAT(Op.FNEG32);

    private final Op negation;

    Element(Op negation) {
        this.negation = negation;
    }

    /** The operation that does two of these at once, if there is one. */
    static @Nullable Op packedForm(Op op) {
        return switch (op) {
            case FADD16 -> Op.FADD2X16;
            case FMUL16 -> Op.FMUL2X16;
            case FMA16 -> Op.FMA2X16;
            case FMIN16 -> Op.FMIN2X16;
            case FMAX16 -> Op.FMAX2X16;
            case FCANON16 -> Op.FCANON2X16;
            case FADD32 -> Op.FADD2X32;
            case FMUL32 -> Op.FMUL2X32;
            case FMA32 -> Op.FMA2X32;
            default -> null;
        };
    }

    /** That of an operation with a packed form. */
    static Element of(Node operation) {
        return operation.op().isBetween(Op.FADD16, Op.FCMP16) ? HALF : FLOAT;
    }

    /** An argument without the negation that a packed instruction applies to each element by itself. */
    Node operand(Node node, int index) {
        Node value = node.arg(index);
        return value.is(negation) && !node.is(Op.PHI) ? value.arg(0) : value;
    }
}
