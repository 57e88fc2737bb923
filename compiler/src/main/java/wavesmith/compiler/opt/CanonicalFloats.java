package wavesmith.compiler.opt;

import wavesmith.compiler.ir.Attributes.FloatMode;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.isa.Feature;
import wavesmith.isa.Opcode;
import wavesmith.isa.Opcodes;
import wavesmith.isa.SlotType;
import wavesmith.isa.Target;
import wavesmith.isa.Trait;

/** Tells which floats are neither a signalling NaN nor a denormal that the mode would flush. */
final class CanonicalFloats {
    private static final int MAX_DEPTH = 5;
    private static final int MAX_PHI_ARGUMENTS = 4;

    private final SlotType format;
    private final boolean keepsDenormals;
    private final boolean quietens;
    private final boolean extremaAreCanonical;
    /** The phis being looked through. A cycle of them brings in no other value. */
    private final Node[] path = new Node[MAX_DEPTH];

    private CanonicalFloats(SlotType format, FloatMode mode, Target target) {
        this.format = format;
        keepsDenormals = mode.keepsDenormals(format == SlotType.F32 ? 32 : 64);
        quietens = mode.ieee();
        extremaAreCanonical = quietens && (keepsDenormals || !target.has(Feature.EXTREMA_KEEP_DENORMALS));
    }

    /** Whether the value is canonical in the format in which the user takes it. */
    static boolean holds(FloatMode mode, Node user, Node value) {
        CanonicalFloats floats = new CanonicalFloats(
                formatOf(user), mode, user.block().function().target());
        return (floats.keepsDenormals && user.has(Flags.NO_NANS)) || floats.holds(value, 0);
    }

    /** The format of the float that a node gives; ABSENT if it gives none. */
    private static SlotType formatOf(Node node) {
        return switch (node.op()) {
            case FADD16, FMUL16, FMA16, FMIN16, FMAX16, FCANON16, FNEG16, FABS16, F32_TO_F16 -> SlotType.F16;
            case FADD32, FMUL32, FMA32, FMIN32, FMAX32, FCANON32, FNEG32, FABS32 -> SlotType.F32;
            case F16_TO_F32, F64_TO_F32, S32_TO_F32, U32_TO_F32 -> SlotType.F32;
            case FADD64, FMUL64, FMA64, FMIN64, FMAX64, FCANON64, FNEG64, FABS64, F32_TO_F64 -> SlotType.F64;
            case FADD2X16, FMUL2X16, FMA2X16, FMIN2X16, FMAX2X16, FCANON2X16, FNEG2X16, FABS2X16 -> SlotType.PACKED_F16;

            case MACHINE -> formatOf(node.opcode());
            default -> SlotType.ABSENT;
        };
    }

    private static SlotType formatOf(Opcode opcode) {
        return switch (opcode.id()) {
            case Opcodes.V_RCP_F32, Opcodes.V_RSQ_F32, Opcodes.V_SQRT_F32, Opcodes.V_EXP_F32, Opcodes.V_LOG_F32 ->
                SlotType.F32;
            case Opcodes.V_SIN_F32, Opcodes.V_COS_F32, Opcodes.V_LDEXP_F32, Opcodes.V_DIV_FIXUP_F32 -> SlotType.F32;
            case Opcodes.V_FLOOR_F32, Opcodes.V_CEIL_F32, Opcodes.V_TRUNC_F32, Opcodes.V_RNDNE_F32 -> SlotType.F32;
            case Opcodes.V_FRACT_F32, Opcodes.V_MED3_F32, Opcodes.V_FMA_F32 -> SlotType.F32;
            case Opcodes.V_LDEXP_F64, Opcodes.V_DIV_FIXUP_F64, Opcodes.V_FLOOR_F64, Opcodes.V_RNDNE_F64 -> SlotType.F64;
            case Opcodes.V_DIV_FIXUP_F16, Opcodes.V_LDEXP_F16, Opcodes.V_RCP_F16 -> SlotType.F16;
            default -> SlotType.ABSENT;
        };
    }

    private boolean holds(Node value, int depth) {
        if (value.isConstant()) {
            return isCanonicalConstant(value.immediate());
        }
        if (depth == MAX_DEPTH) {
            return false;
        }
        path[depth] = value;
        return switch (value.op()) {
            case FNEG16, FNEG32, FNEG64, FNEG2X16, FABS16, FABS32, FABS64, FABS2X16 ->
                formatOf(value) == format && holds(value.arg(0), depth + 1);
            case SELECT32 -> holds(value.arg(1), depth + 1) && holds(value.arg(2), depth + 1);
            case UNDEF -> true;
            case READFIRSTLANE -> holds(value.arg(0), depth + 1);
            case MACHINE -> holdsForInstruction(value, depth);
            case PHI -> holdsForPhi(value, depth);
            case EXTRACT -> format == SlotType.F32 && isMatrixOfFloats(value.arg(0));
            case FMIN16, FMIN32, FMIN64, FMIN2X16, FMAX16, FMAX32, FMAX64, FMAX2X16 ->
                formatOf(value) == format && extremaAreCanonical;
            default -> formatOf(value) == format;
        };
    }

    /** A matrix product keeps denormals whatever the mode. */
    private boolean isMatrixOfFloats(Node tuple) {
        return keepsDenormals
                && tuple.is(Op.MACHINE)
                && tuple.opcode().has(Trait.MATRIX)
                && tuple.opcode().def(0).type() == SlotType.F32;
    }

    /** A move between lanes gives the value of some lane, zero, or its last argument. */
    private boolean holdsForInstruction(Node node, int depth) {
        return switch (node.opcode().id()) {
            case Opcodes.V_READLANE_B32 -> holds(node.arg(0), depth + 1);
            case Opcodes.DS_BPERMUTE_B32 -> holds(node.arg(1), depth + 1);
            case Opcodes.V_MOV_B32, Opcodes.V_PERMLANE16_B32, Opcodes.V_PERMLANEX16_B32, Opcodes.DS_SWIZZLE_B32 ->
                holds(node.arg(0), depth + 1) && holds(node.arg(node.argCount() - 1), depth + 1);
            case Opcodes.V_MED3_F32 -> extremaAreCanonical && formatOf(node) == format;
            default -> quietens && formatOf(node) == format;
        };
    }

    private boolean holdsForPhi(Node phi, int depth) {
        for (int i = 0; i < depth; i++) {
            if (path[i] == phi) {
                return true;
            }
        }
        for (int i = 0; i < phi.argCount(); i++) {
            if (i == MAX_PHI_ARGUMENTS || !holds(phi.arg(i), depth + 1)) {
                return false;
            }
        }
        return true;
    }

    private boolean isCanonicalConstant(long bits) {
        return switch (format) {
            case F16 -> isCanonicalConstant(bits, 5, 10);
            case PACKED_F16 -> isCanonicalConstant(bits, 5, 10) && isCanonicalConstant(bits >>> 16, 5, 10);
            case F32 -> isCanonicalConstant(bits, 8, 23);
            default -> isCanonicalConstant(bits, 11, 52);
        };
    }

    private boolean isCanonicalConstant(long bits, int exponentBits, int fractionBits) {
        long fraction = bits & ((1L << fractionBits) - 1);
        long exponent = bits >>> fractionBits & ((1L << exponentBits) - 1);
        if (exponent == (1L << exponentBits) - 1) {
            return fraction == 0 || fraction >>> (fractionBits - 1) != 0;
        }
        return exponent != 0 || fraction == 0 || keepsDenormals;
    }
}
