package wavesmith.compiler.analysis;

import wavesmith.compiler.ir.AddressSpace;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;

/**
 * Where a pointer points.
 *
 * @param base what is left without constant steps and casts
 * @param offset from the base; from the start of its symbol, if it is a global
 * @param root what is left without any step
 */
public record Place(Node base, long offset, Node root) {
    private static final int MAX_STEPS = 16;

    public static Place of(Node pointer) {
        Node base = pointer;
        long offset = 0;
        for (int step = 0; step < MAX_STEPS && continues(base); step++) {
            if (base.is(Op.PTRADD) && !isSmall(base.arg(1))) {
                break;
            }
            offset += base.is(Op.PTRADD) ? base.arg(1).signedValue() : 0;
            base = base.arg(0);
        }
        Node root = base;
        for (int step = 0; step < MAX_STEPS && continues(root); step++) {
            root = root.arg(0);
        }
        return new Place(base, offset + (base.is(Op.GLOBAL) ? base.immediate() : 0), root);
    }

    /** Sums of such steps cannot wrap around in any address space. */
    private static boolean isSmall(Node step) {
        return step.isConstant() && step.signedValue() < 1 << 24 && step.signedValue() > -(1 << 24);
    }

    /** A cast to or from a buffer's pointer or a 32-bit constant one is no mere change of name. */
    static boolean continues(Node pointer) {
        return pointer.is(Op.PTRADD)
                || (pointer.is(Op.ADDRSPACECAST)
                        && pointer.type().addressSpace() <= AddressSpace.PRIVATE
                        && pointer.arg(0).type().addressSpace() <= AddressSpace.PRIVATE);
    }

    /** Whether it lies in a stack slot or at its end. */
    public boolean isInsideSlot() {
        return base.is(Op.ALLOCA)
                && base.arg(0).isConstant()
                && offset >= 0
                && offset <= base.arg(0).immediate();
    }

    public boolean hasSameBase(Place other) {
        return isSame(base, other.base);
    }

    /** A symbol has a node for each mention. */
    static boolean isSame(Node a, Node b) {
        return a == b || (a.is(Op.GLOBAL) && b.is(Op.GLOBAL) && a.detail() == b.detail());
    }
}
