package wavesmith.compiler.analysis;

import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;

/**
 * The variable part of an address in source code, without the constant that was added inside it.
 *
 * @param extension how the index is widened: SEXT, ZEXT, or null if it is as wide as the address
 * @param constant in bytes
 */
record Subscript(Node index, @Nullable Op extension, long scale, long constant) {
    private static final int MAX_STEPS = 6;

    /** Products and sums of such numbers cannot wrap around in any address space. */
    private static final int SMALL = 1 << 24;

    static Subscript of(Node bytes) {
        Subscript subscript = new Subscript(bytes, null, 1, 0);
        for (int step = 0; step < MAX_STEPS; step++) {
            Subscript inner = subscript.inner();
            if (inner == null || Math.abs(inner.scale) >= SMALL || Math.abs(inner.constant) >= SMALL) {
                break;
            }
            subscript = inner;
        }
        return subscript;
    }

    private @Nullable Subscript inner() {
        if (extension == null && (index.is(Op.SEXT) || index.is(Op.ZEXT))) {
            return new Subscript(index.arg(0), index.has(Flags.NON_NEGATIVE) ? Op.SEXT : index.op(), scale, constant);
        }
        if (index.argCount() != 2 || !index.arg(1).isConstant()) {
            return null;
        }
        long operand =
                extension == Op.ZEXT ? index.arg(1).immediate() : index.arg(1).signedValue();
        boolean isExact =
                extension == null || index.has(extension == Op.SEXT ? Flags.NO_SIGNED_WRAP : Flags.NO_UNSIGNED_WRAP);
        if (operand <= -SMALL || operand >= SMALL) {
            return null;
        } else if (index.is(Op.OR) ? index.has(Flags.DISJOINT) : index.is(Op.ADD) && isExact) {
            return new Subscript(index.arg(0), extension, scale, constant + operand * scale);
        } else if (index.is(Op.MUL) && isExact) {
            return new Subscript(index.arg(0), extension, scale * operand, constant);
        } else if (index.is(Op.SHL) && isExact && operand >= 0 && operand < Integer.SIZE) {
            return new Subscript(index.arg(0), extension, scale << operand, constant);
        }
        return null;
    }

    /** Whether two differ by their constants at most. */
    static boolean areParallel(@Nullable Subscript a, @Nullable Subscript b) {
        return (a == null || b == null)
                ? a == null && b == null
                : a.index == b.index && a.extension == b.extension && a.scale == b.scale;
    }
}
