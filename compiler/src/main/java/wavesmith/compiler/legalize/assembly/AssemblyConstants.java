package wavesmith.compiler.legalize.assembly;

import java.util.OptionalLong;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Type;
import wavesmith.isa.InlineConstants;
import wavesmith.isa.Operand;
import wavesmith.isa.SlotType;

/** The constraints of inline assembly that ask for a constant in the text. */
final class AssemblyConstants {
    static final String LETTERS = "inXEFIJABCDd";

    private AssemblyConstants() {}

    /**
     * The number to write for an operand; empty if it needs a register. A constant that is out of its letters' range
     * is written all the same if no register is allowed, for the assembler to judge.
     */
    static OptionalLong of(AssemblyConstraint constraint, Type type, Node bits) {
        if (!bits.isConstant() || !constraint.hasAny(LETTERS)) {
            return OptionalLong.empty();
        }
        long value = bits.signedValue();
        int width = type.bits();
        if (constraint.hasAny("A") && type.scalar().bits() == 16 && (short) value == value >> 16) {
            // An inline constant names one element of a pair.
            width = 16;
        }
        if (width < 32) {
            boolean isSigned = type.scalar().isInteger() && !type.isBool();
            value = isSigned ? value << -width >> -width : value << -width >>> -width;
        }
        return fits(constraint, value, width) || !constraint.takesRegister()
                ? OptionalLong.of(value)
                : OptionalLong.empty();
    }

    private static boolean fits(AssemblyConstraint constraint, long value, int width) {
        boolean isSmall = value >= -16 && value <= 64;
        return constraint.hasAny("inXEFd")
                || (constraint.hasAny("I") && isSmall)
                || (constraint.hasAny("J") && value == (short) value)
                || (constraint.hasAny("A") && isInline(value, width))
                || (constraint.hasAny("B") && value == (int) value)
                || (constraint.hasAny("C") && (isSmall || width <= 32 || value >>> 32 == 0))
                || (constraint.hasAny("D") && isInline(value << 32 >> 32, 32) && isInline(value >> 32, 32));
    }

    private static boolean isInline(long value, int width) {
        SlotType type = width <= 16 ? SlotType.F16 : width <= 32 ? SlotType.F32 : SlotType.F64;
        return InlineConstants.find(type, value) != Operand.NONE;
    }
}
