package wavesmith.isa;

/**
 * What one def or source position of an opcode may hold in its most general encoding. {@link OperandRules} narrows this
 * by target and encoding.
 *
 * @param type how the bits are read or written
 * @param dwords the width; 0 where it depends on the wave size (lane masks) or on the instruction (vector addresses
 *     and image data)
 * @param kinds a set with bit {@code 1 << kind} for each {@link Operand} kind allowed, none included
 * @param takesSignModifiers whether neg and abs apply
 * @param halvesInWave64 whether the operand is spread over the lanes, so that 64 lanes need half the registers
 */
public record Slot(SlotType type, int dwords, int kinds, boolean takesSignModifiers, boolean halvesInWave64) {
    /** The width in dwords on a target, or 0 where it depends on the instruction. */
    public int width(Target target) {
        if (type == SlotType.LANE_MASK) {
            return target.laneMaskWidth();
        }
        return halvesInWave64 ? dwords / target.laneMaskWidth() : dwords;
    }

    /** Whether some target allows this {@link Operand} kind here; {@link OperandRules#kinds} answers for one. */
    public boolean allows(int kind) {
        return (kinds >> kind & 1) != 0;
    }

    /** Whether an ALU source is named by a field, rather than being the literal or, in a narrow encoding, VCC. */
    boolean hasField(boolean narrow) {
        return kinds != 1 << Operand.LITERAL && !(narrow && isLaneMask());
    }

    public boolean isLaneMask() {
        return type == SlotType.LANE_MASK;
    }
}
