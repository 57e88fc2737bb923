package wavesmith.compiler.legalize.operations;

import static wavesmith.isa.Opcodes.*;

import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.Access;
import wavesmith.compiler.ir.AddressSpace;
import wavesmith.compiler.ir.AtomicOp;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Type;
import wavesmith.isa.Feature;
import wavesmith.isa.Format;
import wavesmith.isa.Generation;
import wavesmith.isa.Modifiers;
import wavesmith.isa.Target;

/** Decides which atomic updates the hardware can do in one instruction, by target, address space and what is promised. */
public final class NativeAtomics {
    private static final int ABSENT = -1;

    private final SizedBuilder code;

    NativeAtomics(SizedBuilder code) {
        this.code = code;
    }

    /** The operation of the sized atomic that does an update, or null. A subtraction becomes an addition. */
    @Nullable
    AtomicOp find(AtomicOp op, Type type, Access access, boolean isUsed) {
        AtomicOp direct = switch (op) {
            case FADD, FSUB -> addition(type);
            case NAND, FMAXIMUM, FMINIMUM, FMAXIMUMNUM, FMINIMUMNUM -> null;
            default -> op;
        };
        boolean isPair = direct == AtomicOp.FADD_2X16 || direct == AtomicOp.FADD_2XBF16;
        if (direct == null || access.bytes() < 4 || (op != AtomicOp.XCHG && type.lanes() != (isPair ? 2 : 1))) {
            return null;
        }
        boolean goesFlat =
                access.space() == AddressSpace.GLOBAL && code.target().globalFormat() == Format.FLAT;
        int required = requiredOpcode(direct, goesFlat ? AddressSpace.FLAT : access.space(), access.bytes() == 8);
        if (required == ABSENT || !code.has(required)) {
            return null;
        }
        return access.space() == AddressSpace.LDS || suitsGlobalMemory(direct, type, access, isUsed) ? direct : null;
    }

    public static AtomicOp addition(Type type) {
        return switch (type.scalar().kind()) {
            case HALF -> AtomicOp.FADD_2X16;
            // Older IR writes pairs of bfloat as integers.
            case BFLOAT, INTEGER -> AtomicOp.FADD_2XBF16;
            default -> AtomicOp.FADD;
        };
    }

    /** An instruction that a target has exactly if it has this atomic. */
    private int requiredOpcode(AtomicOp op, int space, boolean isWide) {
        boolean hasGlobal = code.has(GLOBAL_LOAD_B32);
        return switch (op) {
            case FADD ->
                isWide
                        ? bySpace(space, DS_ADD_F64, FLAT_ATOMIC_ADD_F64, GLOBAL_ATOMIC_ADD_F64)
                        : bySpace(space, DS_ADD_F32, FLAT_ATOMIC_ADD_F32, GLOBAL_ATOMIC_ADD_F32);
            case FMIN, FMAX ->
                isWide
                        ? bySpace(
                                space,
                                DS_MIN_F64,
                                FLAT_ATOMIC_MIN_F64,
                                hasGlobal ? GLOBAL_ATOMIC_MIN_F64 : BUFFER_ATOMIC_MIN_F64)
                        : bySpace(
                                space,
                                DS_MIN_F32,
                                FLAT_ATOMIC_MIN_F32,
                                hasGlobal ? GLOBAL_ATOMIC_MIN_F32 : BUFFER_ATOMIC_MIN_F32);
            case FADD_2X16 -> bySpace(space, DS_PK_ADD_F16, FLAT_ATOMIC_PK_ADD_F16, GLOBAL_ATOMIC_PK_ADD_F16);
            case FADD_2XBF16 ->
                space == AddressSpace.BUFFER_FAT_POINTER ? BUFFER_ATOMIC_PK_ADD_BF16 : GLOBAL_ATOMIC_PK_ADD_BF16;
            case USUB_COND -> isWide ? ABSENT : GLOBAL_ATOMIC_COND_SUB_U32;
            case USUB_SAT ->
                isWide ? ABSENT : bySpace(space, DS_SUB_CLAMP_U32, FLAT_ATOMIC_CSUB_U32, GLOBAL_ATOMIC_CSUB_U32);
            default -> BUFFER_ATOMIC_ADD_U32;
        };
    }

    private static int bySpace(int space, int lds, int flat, int global) {
        return space == AddressSpace.LDS ? lds : space == AddressSpace.FLAT ? flat : global;
    }

    /** PCIe carries only exchanges and integer additions, and fine-grained memory may lie on its other side. */
    private boolean suitsGlobalMemory(AtomicOp op, Type type, Access access, boolean isUsed) {
        Target target = code.target();
        if (op == AtomicOp.XCHG || op == AtomicOp.ADD) {
            return true;
        }
        boolean reachesRemoteMemory =
                target.has(Feature.SCOPE_CACHE_BITS) || target.generation().atLeast(Generation.GFX12);
        boolean isSafe = access.is(Access.NO_FINE_GRAINED_MEMORY)
                || target.has(Feature.ATOMICS_REACH_HOST)
                || (reachesRemoteMemory && access.scope() != Access.Scope.SYSTEM);
        if (type.isInteger()) {
            // Before the flat form came, the saturating subtraction existed only with a result.
            return (isSafe || access.is(Access.NO_REMOTE_MEMORY))
                    && (op != AtomicOp.USUB_SAT || isUsed || code.has(FLAT_ATOMIC_CSUB_U32));
        }
        if (!isSafe && !(reachesRemoteMemory && access.is(Access.NO_REMOTE_MEMORY))) {
            return false;
        }
        if (op == AtomicOp.FMIN || op == AtomicOp.FMAX || code.has(FLAT_ATOMIC_ADD_F32)) {
            return true;
        }
        // The first additions flush single-precision denormals, and the very first return nothing.
        boolean mayFlush = type.kind() != Type.Kind.FLOAT
                || access.is(Access.IGNORE_DENORMAL_MODE)
                || code.floatMode().flushes32();
        return mayFlush && (!isUsed || code.has(GLOBAL_ATOMIC_ADD_F64));
    }

    /** Makes a buffer or image atomic give the old value, or nothing. */
    public static void setReturns(Node atomic, boolean returns) {
        atomic.setModifiers(returns ? atomic.modifiers() | Modifiers.GLC : atomic.modifiers() & ~Modifiers.GLC);
        if (!returns) {
            atomic.setType(Type.VOID);
        }
    }
}
