package wavesmith.isa.text;

import org.jspecify.annotations.Nullable;
import wavesmith.isa.Instruction;

/**
 * An instruction as parsed.
 *
 * @param place where the pending expression stands, or else the instruction
 * @param pending the branch target or the literal, if it can only be evaluated once all labels are known
 */
record Statement(
        Instruction instruction,
        TextPosition place,
        @Nullable Expression pending) {
    /** Sets the distance of a branch that ends at a location, from its pending target. */
    void resolveBranch(Symbols symbols, Symbols.Value target, Symbols.Location end) {
        long distance = target.number();
        if (!target.isAbsolute()) {
            Symbols.Location label = symbols.locate(target.symbol());
            if (label == null) {
                throw place.error(Symbols.undefined(target.symbol()));
            }
            long bytes = label.offset() + target.number() - end.offset();
            if (label.section() != end.section() || target.origin() != null || bytes % Integer.BYTES != 0) {
                throw place.error("a branch must go to an instruction of its own section");
            }
            distance = bytes / Integer.BYTES;
        }
        if (distance < Short.MIN_VALUE || distance > (target.isAbsolute() ? 0xffff : Short.MAX_VALUE)) {
            throw place.error("the branch target is too far away");
        }
        instruction.offset = (short) distance;
    }

    /** Sets the pending literal, in both halves of a pair. */
    void resolveLiteral(long value) {
        if (instruction.isLiteralWide) {
            instruction.withWideLiteral(value);
            return;
        }
        if (!ConstantSyntax.fitsWord(value)) {
            throw place.error("the value does not fit in a 32-bit literal");
        }
        for (Instruction half = instruction; half != null; half = half.partner) {
            half.literal = half.hasLiteral() ? (int) value : 0;
        }
    }
}
