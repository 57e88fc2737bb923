package wavesmith.isa;

/**
 * How a wave reaches more than 256 VGPRs. A field names a register within a bank of 256, and the <em>mode</em>, which
 * s_set_vgpr_msb sets, holds a bank for each of four positions: three sources and the result.
 */
public final class VgprBanks {
    /** The VGPRs that a field can name. */
    public static final int SIZE = 256;

    /** The bits of a mode. The immediate of s_set_vgpr_msb holds the previous mode above them, for a trap handler. */
    public static final int MODE_BITS = 0xff;

    /** In place of a mode: there is none that reaches all of an instruction's operands. */
    public static final int NO_MODE = -1;

    private static final int RESULT = 3;

    /** The position of an operand that is always in the first bank. */
    private static final int FIXED = 4;

    private VgprBanks() {}

    /** The bits of the mode that an instruction depends on. */
    public static int fields(Instruction instruction) {
        return (int) (demands(instruction) >>> Integer.SIZE) & MODE_BITS;
    }

    /** What those bits must be for the instruction to reach its operands, or {@link #NO_MODE}. */
    public static int mode(Instruction instruction) {
        long demands = demands(instruction);
        int ones = (int) demands & 0xffff;
        int zeros = (int) demands >>> Short.SIZE;
        return (ones & zeros) != 0 || ones > MODE_BITS ? NO_MODE : ones;
    }

    /** Whether one mode serves two instructions, as it must the halves of a pair. */
    public static boolean agree(Instruction first, Instruction second) {
        return ((mode(first) ^ mode(second)) & fields(first) & fields(second)) == 0;
    }

    /** The bits that must be set, those that must be clear 16 places above them, and both together 32 places above. */
    private static long demands(Instruction instruction) {
        long demands = 0;
        for (Instruction half = instruction; half != null; half = half.partner) {
            for (int i = 0; i < half.defs.length; i++) {
                demands |= demand(half.defs[i], defPosition(i));
            }
            for (int i = 0; i < half.sources.length; i++) {
                demands |= demand(half.sources[i], sourcePosition(half.opcode, i));
            }
        }
        return demands;
    }

    private static long demand(int operand, int position) {
        long bank = Operand.number(operand) / SIZE;
        return Operand.isVgpr(operand) ? (bank | (bank ^ 3) << Short.SIZE | 3L << Integer.SIZE) << (2 * position) : 0;
    }

    /** A decoded instruction with the registers that it means in a mode. */
    public static Instruction resolve(Instruction decoded, int mode) {
        if (mode == 0) {
            return decoded;
        }
        Instruction resolved = decoded.copy();
        for (Instruction half = resolved; half != null; half = half.partner) {
            for (int i = 0; i < half.defs.length; i++) {
                half.defs[i] = inBank(half.defs[i], mode, defPosition(i));
            }
            for (int i = 0; i < half.sources.length; i++) {
                half.sources[i] = inBank(half.sources[i], mode, sourcePosition(half.opcode, i));
            }
        }
        return resolved;
    }

    private static int inBank(int operand, int mode, int position) {
        int bank = mode >> (2 * position) & 3;
        return Operand.isVgpr(operand) ? Operand.part(operand, bank * SIZE, Operand.width(operand)) : operand;
    }

    /** Whether a source can be in any bank. The scales of a matrix product cannot. */
    public static boolean reachesAllBanks(Opcode opcode, int source) {
        return sourcePosition(opcode, source) != FIXED;
    }

    /** A second result in VGPRs is the other half of an exchange. */
    private static int defPosition(int def) {
        return def == 0 ? RESULT : 0;
    }

    private static int sourcePosition(Opcode opcode, int source) {
        if (source == opcode.tiedSource()) {
            return RESULT;
        }
        if (opcode.format().isVectorMemory() && source > 0) {
            return opcode.format().isBuffer() || opcode.isCopyToLds() ? RESULT : 1;
        }
        return source < RESULT ? source : FIXED;
    }
}
