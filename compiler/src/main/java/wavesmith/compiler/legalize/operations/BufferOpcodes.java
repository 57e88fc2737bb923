package wavesmith.compiler.legalize.operations;

import static wavesmith.isa.Opcodes.*;

import java.util.List;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.AtomicOp;
import wavesmith.compiler.ir.Type;
import wavesmith.isa.Opcode;

/** Finds the buffer instruction for an access. */
public final class BufferOpcodes {
    public static final int MAX_BYTES = 16;

    private static final List<String> CHANNELS = List.of("x", "xy", "xyz", "xyzw");

    private BufferOpcodes() {}

    public static int load(int bytes) {
        return switch (bytes) {
            case 1 -> BUFFER_LOAD_U8;
            case 2 -> BUFFER_LOAD_U16;
            case 4 -> BUFFER_LOAD_B32;
            case 8 -> BUFFER_LOAD_B64;
            case 12 -> BUFFER_LOAD_B96;
            default -> BUFFER_LOAD_B128;
        };
    }

    public static int store(int bytes) {
        return switch (bytes) {
            case 1 -> BUFFER_STORE_B8;
            case 2 -> BUFFER_STORE_B16;
            case 4 -> BUFFER_STORE_B32;
            case 8 -> BUFFER_STORE_B64;
            case 12 -> BUFFER_STORE_B96;
            default -> BUFFER_STORE_B128;
        };
    }

    public static int atomic(AtomicOp op, int dwords) {
        boolean isWide = dwords == 2;
        return switch (op) {
            case XCHG -> isWide ? BUFFER_ATOMIC_SWAP_B64 : BUFFER_ATOMIC_SWAP_B32;
            case CMPSWAP -> isWide ? BUFFER_ATOMIC_CMPSWAP_B64 : BUFFER_ATOMIC_CMPSWAP_B32;
            case ADD -> isWide ? BUFFER_ATOMIC_ADD_U64 : BUFFER_ATOMIC_ADD_U32;
            case SUB -> isWide ? BUFFER_ATOMIC_SUB_U64 : BUFFER_ATOMIC_SUB_U32;
            case AND -> isWide ? BUFFER_ATOMIC_AND_B64 : BUFFER_ATOMIC_AND_B32;
            case OR -> isWide ? BUFFER_ATOMIC_OR_B64 : BUFFER_ATOMIC_OR_B32;
            case XOR -> isWide ? BUFFER_ATOMIC_XOR_B64 : BUFFER_ATOMIC_XOR_B32;
            case MAX -> isWide ? BUFFER_ATOMIC_MAX_I64 : BUFFER_ATOMIC_MAX_I32;
            case MIN -> isWide ? BUFFER_ATOMIC_MIN_I64 : BUFFER_ATOMIC_MIN_I32;
            case UMAX -> isWide ? BUFFER_ATOMIC_MAX_U64 : BUFFER_ATOMIC_MAX_U32;
            case UMIN -> isWide ? BUFFER_ATOMIC_MIN_U64 : BUFFER_ATOMIC_MIN_U32;
            case UINC_WRAP -> isWide ? BUFFER_ATOMIC_INC_U64 : BUFFER_ATOMIC_INC_U32;
            case UDEC_WRAP -> isWide ? BUFFER_ATOMIC_DEC_U64 : BUFFER_ATOMIC_DEC_U32;
            case FADD -> isWide ? BUFFER_ATOMIC_ADD_F64 : BUFFER_ATOMIC_ADD_F32;
            case FMAX -> isWide ? BUFFER_ATOMIC_MAX_F64 : BUFFER_ATOMIC_MAX_F32;
            case FMIN -> isWide ? BUFFER_ATOMIC_MIN_F64 : BUFFER_ATOMIC_MIN_F32;
            case FADD_2X16 -> BUFFER_ATOMIC_PK_ADD_F16;
            case FADD_2XBF16 -> BUFFER_ATOMIC_PK_ADD_BF16;
            case USUB_COND -> BUFFER_ATOMIC_COND_SUB_U32;
            case USUB_SAT -> BUFFER_ATOMIC_CSUB_U32;
            case NAND, FSUB, FMAXIMUM, FMINIMUM, FMAXIMUMNUM, FMINIMUMNUM ->
                throw new IllegalArgumentException(op + " has no instruction");
        };
    }

    /** The access that converts by a format, for up to four elements of 16 or 32 bits; null for any other type. */
    public static @Nullable Opcode formatted(Type type, boolean isTyped, boolean isStore, boolean isUnpacked) {
        int bits = type.scalar().bits();
        if (type.lanes() > CHANNELS.size() || (bits != 16 && bits != 32)) {
            return null;
        }
        String stem = (isTyped ? "tbuffer" : "buffer") + (isStore ? "_store" : "_load") + (bits == 16 ? "_d16" : "");
        return Opcode.named(stem + (isUnpacked ? "_unpacked" : "") + "_format_" + CHANNELS.get(type.lanes() - 1));
    }
}
