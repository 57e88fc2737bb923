package wavesmith.isa;

import org.jspecify.annotations.Nullable;

/** The limits that the two halves of a VOPD pair share: register banks, the literal and the constant bus. */
final class DualIssueCheck {
    private static final int SOURCE_BANKS = 4;
    private static final int ACCUMULATOR_BANKS = 2;
    private static final int PARITIES = 2;

    private DualIssueCheck() {}

    /** Why two instructions, each legal as a half, cannot issue together; null if they can. */
    static @Nullable String problem(Target target, Instruction x, Instruction y, Encoding encoding) {
        boolean isWide = encoding == Encoding.WIDE_DUAL;
        if (isWide && Operand.overlap(x.defs[0], y.defs[0])) {
            return "the results of a pair overlap";
        }
        if (!isWide && sameBank(x.defs[0], y.defs[0], ACCUMULATOR_BANKS)) {
            return "one result of a pair must be in an even register and the other in an odd one";
        }
        boolean twoMoves = usesThirdPort(target, x, y);
        for (int i = 0; i < Math.min(x.sources.length, y.sources.length) && !twoMoves; i++) {
            boolean hasOwnPort = i < 2 || isWide;
            boolean isOneRead = hasOwnPort && x.sources[i] == y.sources[i];
            if (!isOneRead && sameBank(x.sources[i], y.sources[i], hasOwnPort ? SOURCE_BANKS : ACCUMULATOR_BANKS)) {
                return "the two halves read the same source from the same register bank";
            }
        }
        if (x.literal != y.literal && x.hasLiteral() && y.hasLiteral()) {
            return "a pair can have only one literal";
        }
        if (busReads(x) + busReads(y) <= target.constantBusSlots()) {
            return null;
        }
        int used = 0;
        for (int i = 0; i < x.sources.length + y.sources.length; i++) {
            used += isFirstBusRead(x, y, i) ? 1 : 0;
        }
        return used > target.constantBusSlots()
                ? "the pair reads more SGPRs and literals than the constant bus carries"
                : null;
    }

    /** On gfx12 the second of two moves reads through the third port. */
    private static boolean usesThirdPort(Target target, Instruction x, Instruction y) {
        return target.has(Feature.DUAL_MOVE_ON_THIRD_PORT)
                && x.opcode.id() == Opcodes.V_MOV_B32
                && y.opcode.id() == Opcodes.V_MOV_B32;
    }

    /** Whether both halves read one VGPR in one position. The hardware allows that, but LLVM 22's assembler only with VOPD3. */
    static boolean sharesRead(Target target, Instruction x, Instruction y) {
        boolean shares = false;
        for (int i = 0; i < Math.min(x.sources.length, y.sources.length); i++) {
            shares |= x.sources[i] == y.sources[i] && Operand.isVgpr(x.sources[i]);
        }
        return shares && !usesThirdPort(target, x, y) && !target.has(Feature.VOPD3);
    }

    /** Whether a pair that can be encoded trips over a fault of the hardware. */
    static boolean meetsErratum(Target target, Instruction x, Instruction y) {
        if (target.has(Feature.DUAL_HALVES_IN_TURN)) {
            for (int source : y.sources) {
                if (Operand.overlap(source, x.defs[0])) {
                    return true;
                }
            }
        }
        for (int i = 0; i < y.sources.length && Operand.width(x.defs[0]) > 1; i++) {
            // Beside a 64-bit operation, the second half misreads the wave's last VGPR, which ends a granule.
            if (Operand.isVgpr(y.sources[i])
                    && (Operand.number(y.sources[i]) + 1) % target.vgprAllocationGranule() == 0) {
                return true;
            }
        }
        return target.has(Feature.DUAL_SOURCE_PARITY_BUG)
                && (sameBank(x.sources[0], y.sources[0], PARITIES)
                        || (x.sources.length > 1
                                && y.sources.length > 1
                                && sameBank(x.sources[1], y.sources[1], PARITIES)));
    }

    /** Counts each source by itself, although some may be the same. */
    private static int busReads(Instruction half) {
        int reads = 0;
        for (int source : half.sources) {
            reads += OperandRules.usesConstantBus(source) ? 1 : 0;
        }
        return reads;
    }

    /** A 64-bit operand, which starts at an even number, is in two banks. */
    private static boolean sameBank(int a, int b, int banks) {
        int spanned = (Operand.width(a) | Operand.width(b)) >> 1;
        return ((Operand.number(a) ^ Operand.number(b)) & (banks - 1) & ~spanned) == 0
                && Operand.isVgpr(a)
                && Operand.isVgpr(b);
    }

    private static boolean isFirstBusRead(Instruction x, Instruction y, int index) {
        int operand = source(x, y, index);
        if (!OperandRules.usesConstantBus(operand)) {
            return false;
        }
        for (int earlier = 0; earlier < index; earlier++) {
            if (source(x, y, earlier) == operand) {
                return false;
            }
        }
        return true;
    }

    private static int source(Instruction x, Instruction y, int index) {
        Instruction half = index < x.sources.length ? x : y;
        int source = index < x.sources.length ? index : index - x.sources.length;
        // A select's implied VCC is a read of its own, even if another source names vcc_lo.
        return half.opcode.source(source).isLaneMask() && half.sources[source] == Operand.sgpr(Operand.VCC_LO, 1)
                ? Operand.sgpr(Operand.VCC_LO, 2)
                : half.sources[source];
    }
}
