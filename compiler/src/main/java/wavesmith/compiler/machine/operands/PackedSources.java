package wavesmith.compiler.machine.operands;

import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Type;
import wavesmith.isa.Feature;
import wavesmith.isa.Modifiers;
import wavesmith.isa.Opcodes;
import wavesmith.isa.Slot;
import wavesmith.isa.SlotType;
import wavesmith.isa.Trait;

/** Folds swizzles, splats and negations into the sources of a packed instruction, which picks each element by op_sel. */
public final class PackedSources {
    private final BankedBuilder builder;
    /** By the id of the element. */
    private @Nullable Node[] lonePairs = {};

    PackedSources(BankedBuilder builder) {
        this.builder = builder;
    }

    public static boolean isHighHalf(Node value) {
        return (value.is(Op.LSHR32) || value.is(Op.ASHR32)) && value.arg(1).isConstant(16);
    }

    void fold(Node node) {
        for (int i = 0; i < node.opcode().sourceCount(); i++) {
            long selects = node.modifiers() & (Modifiers.opSel(i) | Modifiers.opSelHi(i));
            if (selects != Modifiers.opSelHi(i) || i == node.opcode().tiedSource()) {
                continue;
            }
            Slot slot = node.opcode().source(i);
            if (slot.dwords() == 2) {
                foldWords(node, i, slot);
            } else {
                foldHalves(node, i, slot);
            }
        }
    }

    private void foldHalves(Node node, int source, Slot slot) {
        boolean isFloat = slot.type() == SlotType.PACKED_F16;
        Node value = node.arg(source);
        for (; isFloat && value.is(Op.FNEG2X16); value = value.arg(0)) {
            use(node, source, value.arg(0), Modifiers.neg(source) | Modifiers.negHi(source));
        }
        // Several processors ignore or forbid the choice of halves in a dot product.
        if (node.opcode().has(Trait.DOT)) {
            return;
        }
        if (value.isConstant()) {
            long low = value.immediate() & 0xffff;
            long extended = isFloat ? low : (short) low & 0xffffffffL;
            if (value.immediate() >>> 16 == low && low != 0 && builder.rules().isInline(slot, extended)) {
                use(node, source, builder.i32(extended), Modifiers.opSelHi(source));
            }
        } else if (value.is(Op.PACK16)) {
            Op negate = isFloat ? Op.FNEG16 : Op.NONE;
            Node low = withoutSign(value.arg(0), negate);
            Node high = withoutSign(value.arg(1), negate);
            Node whole = isHighHalf(low) ? low.arg(0) : low;
            if (whole == (isHighHalf(high) ? high.arg(0) : high) || high.is(Op.UNDEF)) {
                use(
                        node,
                        source,
                        whole,
                        signs(value, source, negate) | selects(source, isHighHalf(low), isHighHalf(high)));
            }
        }
    }

    private void foldWords(Node node, int source, Slot slot) {
        Node value = node.arg(source);
        if (value.isConstant()) {
            Node low = builder.low(value);
            if (low == builder.high(value)) {
                // Only a whole constant is moved out of a loop.
                Node element = builder.rules().isInline(slot, low.immediate())
                        ? low
                        : node.block().loop() == null ? alone(node, low) : builder.i64(low.immediate());
                use(node, source, element, Modifiers.opSelHi(source));
            }
        } else if (value.is(Op.TUPLE) && value.argCount() == 2) {
            Op negate = slot.type() == SlotType.PACKED_F32 ? Op.FNEG32 : Op.NONE;
            Node low = withoutSign(value.arg(0), negate);
            Node high = withoutSign(value.arg(1), negate);
            long signs = signs(value, source, negate);
            if (shareAPair(low, high) && (low.immediate() % 2 == 0 || mayTakeLowFromUpper(node))) {
                Node pair = builder.extract(low.arg(0), (int) low.immediate() & ~1, 2);
                use(node, source, pair, signs | selects(source, low.immediate() % 2 == 1, high.immediate() % 2 == 1));
            } else if (low == high) {
                use(node, source, alone(node, low), signs | selects(source, false, false));
            } else if (signs != 0 && !(low.isConstant() && high.isConstant())) {
                use(node, source, builder.tuple(low, high), signs);
            }
        }
    }

    private boolean mayTakeLowFromUpper(Node node) {
        return !(node.isMachine(Opcodes.V_PK_FMA_F32) && builder.target().has(Feature.PACKED_FMA_SELECT_BUG));
    }

    /** A pair with a value as its low element. That may take a move, which the users in one block share. */
    private Node alone(Node user, Node low) {
        if (low.id() >= lonePairs.length) {
            lonePairs = Arrays.copyOf(lonePairs, builder.function().nodeCount());
        }
        Node pair = lonePairs[low.id()];
        if (pair != null && pair.isPlaced() && pair.block() == user.block()) {
            // Selection goes backward, so this user is the first so far.
            user.block().insertBefore(user, pair);
            return pair;
        }
        lonePairs[low.id()] = builder.tuple(low, builder.function().undef(Type.I32));
        return Objects.requireNonNull(lonePairs[low.id()]);
    }

    private static boolean shareAPair(Node low, Node high) {
        return low.is(Op.EXTRACT)
                && high.is(Op.EXTRACT)
                && low.arg(0) == high.arg(0)
                && low.immediate() / 2 == high.immediate() / 2
                && (low.immediate() | 1) < low.arg(0).type().dwords();
    }

    private static Node withoutSign(Node element, Op negate) {
        return element.is(negate) ? element.arg(0) : element;
    }

    private static long signs(Node pair, int source, Op negate) {
        return (pair.arg(0).is(negate) ? Modifiers.neg(source) : 0)
                | (pair.arg(1).is(negate) ? Modifiers.negHi(source) : 0);
    }

    /** The bits to flip, from the plain order, for each element to come from the upper or the lower one. */
    private static long selects(int source, boolean lowFromUpper, boolean highFromUpper) {
        return (lowFromUpper ? Modifiers.opSel(source) : 0) | (highFromUpper ? 0 : Modifiers.opSelHi(source));
    }

    private static void use(Node node, int source, Node value, long flipped) {
        node.setArg(source, value);
        node.setModifiers(node.modifiers() ^ flipped);
    }
}
