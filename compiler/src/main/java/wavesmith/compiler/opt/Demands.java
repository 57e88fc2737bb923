package wavesmith.compiler.opt;

import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Type;
import wavesmith.isa.Opcode;

/** Which bits of an argument an operation needs to give some bits of its result; see {@link DemandedBits}. */
final class Demands {
    private static final long ALL = -1;
    private static final long WORD = 0xffff_ffffL;
    private static final long HALF = 0xffff;

    private Demands() {}

    static long all(Type type) {
        int count = type.bits() > 64 ? type.dwords() : type.bits();
        return count >= 64 ? ALL : (1L << count) - 1;
    }

    /** The demand for what carries into the demanded bits, too. */
    static long upToHighest(long demand) {
        return demand == 0 ? 0 : ALL >>> Long.numberOfLeadingZeros(demand);
    }

    /** One bit for each dword of which something is demanded. */
    static long dwordsOf(Type type, long demand) {
        return type.bits() > 64 ? demand : ((demand & WORD) != 0 ? 1 : 0) | (demand >>> 32 != 0 ? 2 : 0);
    }

    private static long ofDwords(Type type, long dwords) {
        return type.bits() > 64 ? dwords : ((dwords & 1) != 0 ? WORD : 0) | ((dwords & 2) != 0 ? WORD << 32 : 0);
    }

    static long ofArgument(Node node, int index, long demand) {
        return switch (node.op()) {
            case AND32 -> node.arg(1).isConstant() ? demand & node.arg(1).immediate() : demand;
            case OR32, XOR32, PHI -> demand;
            case SELECT32 -> index == 0 ? ALL : demand;
            case ADD32, SUB32, MUL32, ADD64, SUB64, MUL64 -> upToHighest(demand);
            case SHL32, LSHR32, ASHR32, SHL64, LSHR64, ASHR64 ->
                index == 1 ? node.type().bits() - 1 : ofShifted(node, demand);
            case FSHR32 -> index == 2 ? 31 : ofFunnel(node.arg(2), index, demand);
            case UBFE32, SBFE32 -> index > 0 ? 31 : ofField(node.arg(1), node.arg(2));
            case PERM32 -> index == 2 || !node.arg(2).isConstant() ? ALL : ofPermuted(node, index);
            case PACK16 -> demand >>> (16 * index) & HALF;
            case FADD16, FMUL16, FMA16, FNEG16, FABS16, FMIN16, FMAX16, FCANON16, FCMP16, F16_TO_F32 -> HALF;
            case STORE ->
                index == 1 && node.access().bytes() < 4
                        ? (1L << (8 * node.access().bytes())) - 1
                        : ALL;
            case EXTRACT -> ofWhole(node, demand);
            case TUPLE -> ofPart(node, index, demand);
            case MACHINE -> readsLowHalf(node, index) ? HALF : ALL;
            default -> ALL;
        };
    }

    private static long ofShifted(Node shift, long demand) {
        int bits = shift.type().bits();
        shift.clearFlags(Flags.EXACT);
        if (!shift.arg(1).isConstant() || shift.has(Flags.NO_UNSIGNED_WRAP | Flags.NO_SIGNED_WRAP)) {
            return ALL;
        }
        int amount = (int) shift.arg(1).immediate() & (bits - 1);
        return switch (shift.op()) {
            case SHL32, SHL64 -> demand >>> amount;
            case LSHR32, LSHR64 -> demand << amount;
            default -> demand << amount | 1L << (bits - 1);
        };
    }

    private static long ofFunnel(Node amount, int index, long demand) {
        return amount.isConstant() ? demand << (amount.immediate() & 31) >>> (index == 0 ? 32 : 0) : ALL;
    }

    private static long ofField(Node offset, Node width) {
        return offset.isConstant() && width.isConstant()
                ? ((1L << (width.immediate() & 31)) - 1) << (offset.immediate() & 31)
                : ALL;
    }

    private static long ofPermuted(Node permutation, int index) {
        long needed = 0;
        for (int shift = 0; shift < 32; shift += 8) {
            long selector = permutation.arg(2).immediate() >>> shift & 0xff;
            needed |= selector < 8 ? 0xffL << (8 * selector) : selector < 12 ? ALL : 0;
        }
        return index == 0 ? needed >>> 32 : needed;
    }

    private static long ofWhole(Node extract, long demand) {
        Type whole = extract.arg(0).type();
        return whole.bits() <= 64
                ? demand << (32 * extract.immediate())
                : dwordsOf(extract.type(), demand) << extract.immediate();
    }

    private static long ofPart(Node tuple, int index, long demand) {
        if (tuple.type().bits() <= 64) {
            return demand >>> (32 * index);
        }
        int start = index;
        for (int i = 0; i < index && tuple.argCount() != tuple.type().dwords(); i++) {
            start += tuple.arg(i).type().dwords() - 1;
        }
        return ofDwords(tuple.arg(index).type(), demand >>> start);
    }

    private static boolean readsLowHalf(Node node, int index) {
        Opcode opcode = node.opcode();
        return opcode.format().isVectorAlu()
                && index < opcode.sourceCount()
                && index != opcode.tiedSource()
                && opcode.source(index).type().isHalf()
                && opcode.source(index).dwords() == 1
                && node.modifiers() == 0
                && node.encoding() == opcode.generalEncoding();
    }
}
