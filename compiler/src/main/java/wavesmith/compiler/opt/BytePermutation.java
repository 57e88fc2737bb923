package wavesmith.compiler.opt;

import org.jspecify.annotations.Nullable;
import wavesmith.compiler.analysis.Evaluator;
import wavesmith.compiler.ir.Builder;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.isa.Opcode;
import wavesmith.isa.Opcodes;

/** Recognizes shifts, masks and ors that only move the bytes of two values, and makes one permutation of them. */
final class BytePermutation {
    private static final int MAX_DEPTH = 5;
    private static final int MAX_PARTS = 16;
    private static final int ZERO = Evaluator.ZERO_BYTE;
    private static final int ONES = ZERO + 1;
    private static final int UNKNOWN = -1;
    private static final int IDENTITY = 0x03020100;

    /** The low and the high source. */
    private final Node[] sources = new Node[2];

    /** The nodes that would be left unused. */
    private final Node[] parts = new Node[MAX_PARTS];

    private int sourceCount;
    private int partCount;

    /** A cheaper form of an or or a permutation, or null. */
    @Nullable
    Node simplify(Node root, Builder builder) {
        sourceCount = 0;
        partCount = 0;
        int selectors = 0;
        for (int i = 0; i < 4; i++) {
            int selector = traceInto(root, i, 0, true);
            if (selector == UNKNOWN) {
                return null;
            }
            selectors |= selector << (8 * i);
        }
        if (sourceCount == 0) {
            return builder.i32(Evaluator.evaluate(Op.PERM32, 0, 0, 0, selectors));
        }
        if (selectors == IDENTITY) {
            return sources[0];
        }
        for (int i = 0; i < partCount; i++) {
            if (parts[i] == sources[0] || parts[i] == sources[sourceCount - 1]) {
                return null;
            }
        }
        // One shift or mask fuses with an or anyway, and needs no register for selectors.
        return partCount >= (root.is(Op.PERM32) ? 1 : 2) && builder.target().has(Opcode.of(Opcodes.V_PERM_B32))
                ? builder.op(Op.PERM32, sources[sourceCount - 1], sources[0], builder.i32(selectors))
                : null;
    }

    /** The selector for one byte of a value. */
    private int trace(Node value, int index, int depth, boolean isExclusive) {
        if (index < 0 || index > 3) {
            return ZERO;
        }
        if (value.isConstant()) {
            int bits = byteOf(value.immediate(), index);
            return bits == 0 ? ZERO : bits == 0xff ? ONES : UNKNOWN;
        }
        if (value.is(Op.LOAD) && index >= value.access().bytes() && !value.has(Flags.SIGN_EXTENDS)) {
            return ZERO;
        }
        boolean isPart = isExclusive && value.uses() == 1;
        if (depth < MAX_DEPTH && (isPart || movesOneValue(value))) {
            int sourcesBefore = sourceCount;
            int partsBefore = partCount;
            int selector = traceInto(value, index, depth + 1, isPart);
            if (selector != UNKNOWN) {
                notePart(value, isPart);
                return selector;
            }
            sourceCount = sourcesBefore;
            partCount = partsBefore;
        }
        return select(value, index);
    }

    private static boolean movesOneValue(Node value) {
        return value.is(Op.SHL32) || value.is(Op.LSHR32) || value.is(Op.AND32) || value.is(Op.UBFE32);
    }

    private int traceInto(Node node, int index, int depth, boolean isExclusive) {
        if (node.is(Op.OR32)) {
            int first = trace(node.arg(0), index, depth, isExclusive);
            int second = first == UNKNOWN ? UNKNOWN : trace(node.arg(1), index, depth, isExclusive);
            return first == ZERO ? second : second == ZERO ? first : UNKNOWN;
        }
        if (node.is(Op.PACK16)) {
            return trace(node.arg(index / 2), index % 2, depth, isExclusive);
        }
        if (!node.op().hasSignature() || !node.arg(node.argCount() - 1).isConstant()) {
            return UNKNOWN;
        }
        long control = node.arg(node.argCount() - 1).immediate();
        int distance = (control & ~24) == 0 ? (int) control / 8 : UNKNOWN;
        Node first = node.arg(0);
        return switch (node.op()) {
            case AND32 -> {
                int mask = byteOf(control, index);
                yield mask == 0 ? ZERO : mask == 0xff ? trace(first, index, depth, isExclusive) : UNKNOWN;
            }
            case SHL32 -> distance == UNKNOWN ? UNKNOWN : trace(first, index - distance, depth, isExclusive);
            case LSHR32 -> distance == UNKNOWN ? UNKNOWN : trace(first, index + distance, depth, isExclusive);
            case UBFE32 -> {
                Node offset = node.arg(1);
                if (distance == UNKNOWN || !offset.isConstant() || (offset.immediate() & ~24) != 0) {
                    yield UNKNOWN;
                }
                yield index >= distance ? ZERO : trace(first, index + (int) offset.immediate() / 8, depth, isExclusive);
            }
            case FSHR32 -> distance == UNKNOWN ? UNKNOWN : tracePair(node, index + distance, depth, isExclusive);
            case PERM32 -> {
                int selector = byteOf(control, index);
                yield selector < 8
                        ? tracePair(node, selector, depth, isExclusive)
                        : selector < ZERO ? UNKNOWN : Math.min(selector, ONES);
            }
            default -> UNKNOWN;
        };
    }

    private int tracePair(Node node, int index, int depth, boolean isExclusive) {
        return trace(node.arg(1 - index / 4), index % 4, depth, isExclusive);
    }

    private int select(Node value, int index) {
        for (int i = 0; i < sourceCount; i++) {
            if (sources[i] == value) {
                return 4 * i + index;
            }
        }
        if (sourceCount == sources.length) {
            return UNKNOWN;
        }
        sources[sourceCount] = value;
        return 4 * sourceCount++ + index;
    }

    private void notePart(Node value, boolean isPart) {
        for (int i = 0; i < partCount; i++) {
            if (parts[i] == value) {
                return;
            }
        }
        if (isPart && partCount < MAX_PARTS) {
            parts[partCount++] = value;
        }
    }

    private static int byteOf(long bits, int index) {
        return (int) (bits >>> (8 * index)) & 0xff;
    }
}
