package wavesmith.compiler.machine.select;

import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.isa.Format;
import wavesmith.isa.Modifiers;

/** The operands that say where a memory instruction goes. One that the mode does without is the empty operand. */
record Address(Format format, Node vector, Node scalar, Node scalarOffset, int offset, boolean isScaled) {
    Address(Format format, Node vector, Node scalar, Node scalarOffset, int offset) {
        this(format, vector, scalar, scalarOffset, offset, false);
    }

    /** The modifiers that say what the operands are. */
    long modifiers() {
        if (format != Format.MUBUF || vector.is(Op.NONE)) {
            return isScaled ? Modifiers.SCALE_OFFSET : 0;
        }
        return vector.type().dwords() == 2 ? Modifiers.ADDR64 : Modifiers.OFFEN;
    }
}
