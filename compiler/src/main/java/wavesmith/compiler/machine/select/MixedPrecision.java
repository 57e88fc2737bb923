package wavesmith.compiler.machine.select;

import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Type;
import wavesmith.compiler.machine.operands.BankedBuilder;
import wavesmith.isa.Modifiers;
import wavesmith.isa.Opcodes;

/**
 * Chooses the instructions that convert between halves and floats in passing. The mixed FMA extends its sources, and its
 * forms with a half result round as a separate conversion would. Each method gives null where it saves nothing.
 */
final class MixedPrecision {
    private final BankedBuilder builder;
    private final Selection rules;
    private final boolean hasMixedFma;

    MixedPrecision(BankedBuilder builder, Selection rules) {
        this.builder = builder;
        this.rules = rules;
        this.hasMixedFma = builder.has(Opcodes.V_FMA_MIX_F32);
    }

    /** A sum or product of floats. {@link SourceModifiers} then takes the extensions in. */
    @Nullable
    Node arithmetic(Node node) {
        return hasMixedFma && (extendsAlone(node, 0) || extendsAlone(node, 1)) && isFusable(node)
                ? asFma(Opcodes.V_FMA_MIX_F32, node, null)
                : null;
    }

    /** A conversion to half. */
    @Nullable
    Node narrowing(Node node) {
        return absorbsOperand(node)
                ? asFma(Opcodes.V_FMA_MIXLO_F16, node.arg(0), builder.function().undef(Type.I32))
                : null;
    }

    /** Two halves that are joined. */
    @Nullable
    Node pair(Node pack) {
        Node low = pack.arg(0);
        Node high = pack.arg(1);
        if (isToBfloat(low) && isToBfloat(high)) {
            return builder.machine(Opcodes.V_CVT_PK_BF16_F32, low.arg(0), high.arg(0));
        }
        if (!high.is(Op.F32_TO_F16)) {
            return null;
        }
        boolean mixes = high.uses() == 1 && high.block() == pack.block() && absorbsOperand(high);
        if (low.is(Op.F32_TO_F16) && builder.has(Opcodes.V_CVT_PK_F16_F32) && !(mixes && absorbsOperand(low))) {
            return builder.machine(Opcodes.V_CVT_PK_F16_F32, low.arg(0), high.arg(0));
        }
        return mixes ? asFma(Opcodes.V_FMA_MIXHI_F16, high.arg(0), low) : null;
    }

    private static boolean isToBfloat(Node value) {
        return value.isMachine(Opcodes.V_CVT_PK_BF16_F32) && value.modifiers() == 0;
    }

    /** Whether an operand is extended for this node alone, and as often as the node runs. */
    private static boolean extendsAlone(Node node, int index) {
        Node operand = node.arg(index);
        Node value = operand.is(Op.FNEG32) && operand.uses() == 1 ? operand.arg(0) : operand;
        return value.is(Op.F16_TO_F32)
                && value.uses() == 1
                && Selection.isVector(value)
                && value.block() == node.block();
    }

    private boolean absorbsOperand(Node narrowing) {
        Node value = narrowing.arg(0);
        return hasMixedFma && value.uses() == 1 && isFusable(value) && value.block() == narrowing.block();
    }

    private boolean isFusable(Node node) {
        return (node.is(Op.FADD32) || node.is(Op.FMUL32) || node.is(Op.FMA32))
                && Selection.isVector(node)
                && rules.fit(node.arg(0), node.arg(1), node.arg(node.argCount() - 1));
    }

    /** @param otherHalf what an instruction with a half result keeps the rest of its register from */
    private Node asFma(int opcodeId, Node operation, @Nullable Node otherHalf) {
        Node x = operation.arg(0);
        Node y = operation.is(Op.FADD32) ? builder.f32(1) : operation.arg(1);
        Node z = operation.is(Op.FMUL32) ? builder.i32(0) : operation.arg(operation.argCount() - 1);
        Node fma =
                otherHalf == null ? builder.machine(opcodeId, x, y, z) : builder.machine(opcodeId, x, y, z, otherHalf);
        // Only a negative zero leaves the sign of every product alone.
        fma.setModifiers(operation.is(Op.FMUL32) ? Modifiers.neg(2) : 0);
        return fma;
    }
}
