package wavesmith.compiler.opt.address;

import java.util.Objects;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.analysis.Addresses;
import wavesmith.compiler.analysis.Extension;
import wavesmith.compiler.analysis.KnownBits;
import wavesmith.compiler.analysis.LikelyDivergence;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Builder;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Loop;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Type;
import wavesmith.isa.Opcode;
import wavesmith.isa.Opcodes;

/**
 * Steps a pointer through a loop where that takes fewer instructions than working it out from a counter.
 *
 * <p>Promises not to overflow hold only where the address is used, so the access must run in every iteration.
 */
public final class StrengthReduction {
    private static final int MAX_DEPTH = 7;
    private static final int MAX_POINTERS = 6;
    private static final int NOT_LINEAR = -1000;

    private final Builder builder;
    private final KnownBits known;
    private final LikelyDivergence divergence;
    private final boolean addsPairs;
    private final Loop loop;
    /** The positions of the preheader and the latch among the header's predecessors. */
    private final int entry;

    private final int back;
    private int pointers;

    public StrengthReduction(Function function, KnownBits known, LikelyDivergence divergence, Loop loop) {
        builder = new Builder(function);
        this.known = known;
        this.divergence = divergence;
        this.loop = loop;
        addsPairs = function.target().has(Opcode.of(Opcodes.V_LSHL_ADD_U64));
        entry = loop.header().predecessors().indexOf(loop.preheader());
        back = 1 - entry;
    }

    public void run() {
        Block block = loop.header().predecessor(back);
        for (; block != null && loop.contains(block); block = block.dominator()) {
            Loop inner = block.loop();
            if (inner != null && inner != loop) {
                block = inner.outermostAfter(loop.header().index()).header();
                continue;
            }
            for (Node node = block.first(); node != null; node = node.next()) {
                if ((node.is(Op.LOAD) || node.is(Op.STORE) || node.is(Op.ATOMIC)) && pointers < MAX_POINTERS) {
                    reduce(Addresses.baseOf(node.arg(0)));
                }
            }
        }
    }

    private void reduce(Node address) {
        if (!address.is(Op.ADD64) || isInvariant(address) || hasScalarBase(address)) {
            return;
        }
        if (saving(address, Extension.NONE, 0, true) <= cost(address)) {
            return;
        }
        builder.before(loop.preheader().terminator());
        Node start = atStart(address);
        Node step = step(address, Extension.NONE);
        if (step == null) {
            return;
        }
        Node pointer = builder.phi(loop.header(), Type.I64, start, start);
        builder.before(loop.header().predecessor(back).terminator());
        pointer.setArg(back, builder.op(Op.ADD64, pointer, step));
        divergence.copy(address, pointer);
        address.replaceWith(pointer);
        pointers++;
    }

    /** Such a sum costs nothing: the instruction takes its two parts. */
    private boolean hasScalarBase(Node sum) {
        return !divergence.holds(sum.arg(0)) && known.fitsUnsigned(sum.arg(1), 32);
    }

    private boolean isInvariant(Node value) {
        return !value.isPlaced() || !loop.contains(value.block());
    }

    /** The instructions that would go with a value; far below zero if it is not a linear function of counters. */
    private int saving(Node value, Extension extension, int depth, boolean isExclusive) {
        if (isInvariant(value)) {
            return 0;
        }
        if (value.is(Op.PHI)) {
            return isCounter(value, extension) ? 0 : NOT_LINEAR;
        }
        if (depth == MAX_DEPTH || !isLinear(value, extension)) {
            return NOT_LINEAR;
        }
        // A sign extension reads its dword twice.
        int ownUses = value.is(Op.TUPLE) && Extension.of(value) == Extension.SIGN ? 2 : 1;
        int saving = isExclusive ? cost(value) : 0;
        for (int i = 0; i < (value.is(Op.TUPLE) ? 1 : 2); i++) {
            Node argument = value.arg(i);
            saving += saving(argument, inside(value, extension), depth + 1, isExclusive && argument.uses() == ownUses);
        }
        return saving;
    }

    private int cost(Node node) {
        boolean isVector = divergence.holds(node);
        return switch (node.op()) {
            case ADD64 -> isVector && addsPairs ? 1 : 2;
            // The vector unit does an extension, a shift and an addition in one multiply-add, or the last two at once.
            case SHL64 -> !isVector ? 1 : addsPairs ? 0 : Extension.of(node.arg(0)) == Extension.NONE ? 1 : -2;
            case UMULWIDE, SMULWIDE -> isVector ? -1 : 2;
            case MUL64 -> 4;
            default -> 1;
        };
    }

    private boolean isCounter(Node phi, Extension extension) {
        if (phi.block() != loop.header()) {
            return false;
        }
        Node next = phi.arg(back);
        return (next.is(Op.ADD32) || next.is(Op.ADD64)) && increment(phi) != null && isLinear(next, extension);
    }

    private @Nullable Node increment(Node counter) {
        Node next = counter.arg(back);
        Node other = next.arg(0) == counter ? next.arg(1) : next.arg(1) == counter ? next.arg(0) : null;
        return other != null && isInvariant(other) ? other : null;
    }

    private boolean isLinear(Node value, Extension extension) {
        boolean isExact = value.has(extension == Extension.SIGN ? Flags.NO_SIGNED_WRAP : Flags.NO_UNSIGNED_WRAP);
        return switch (value.op()) {
            case ADD64 -> true;
            case ADD32 -> isExact;
            case SHL64 -> value.arg(1).isConstant();
            case SHL32 -> isExact && value.arg(1).isConstant();
            case MUL64, UMULWIDE, SMULWIDE -> isInvariant(value.arg(0)) || isInvariant(value.arg(1));
            case MUL32 -> isExact && (isInvariant(value.arg(0)) || isInvariant(value.arg(1)));
            case TUPLE -> Extension.of(value) != Extension.NONE;
            default -> false;
        };
    }

    /** How the arguments of a linear node are extended. Of a value that is not negative, either way is right. */
    private Extension inside(Node value, Extension outside) {
        return switch (value.op()) {
            case TUPLE ->
                known.isNonNegative(value.arg(0))
                                && !value.arg(0).has(Flags.NO_UNSIGNED_WRAP)
                                && !countsUnsigned(value.arg(0))
                        ? Extension.SIGN
                        : Extension.of(value);
            case UMULWIDE -> Extension.ZERO;
            case SMULWIDE -> Extension.SIGN;
            default -> outside;
        };
    }

    private boolean countsUnsigned(Node value) {
        return value.is(Op.PHI)
                && value.block() == loop.header()
                && value.arg(back).has(Flags.NO_UNSIGNED_WRAP);
    }

    /** The value in the first iteration. */
    private Node atStart(Node value) {
        if (isInvariant(value)) {
            return value;
        }
        return switch (value.op()) {
            case PHI -> value.arg(entry);
            case TUPLE -> Extension.of(value).apply(builder, atStart(value.arg(0)));
            default -> builder.op(value.op(), atStart(value.arg(0)), atStart(value.arg(1)));
        };
    }

    /** What each iteration adds to the extended value; null for nothing. */
    private @Nullable Node step(Node value, Extension extension) {
        if (isInvariant(value)) {
            return null;
        }
        if (value.is(Op.PHI)) {
            return extension.apply(builder, Objects.requireNonNull(increment(value)));
        }
        Extension inner = inside(value, extension);
        Node first = step(value.arg(0), inner);
        Node second = value.is(Op.TUPLE) ? null : step(value.arg(1), inner);
        Node only = first != null ? first : second;
        if (only == null || value.is(Op.TUPLE)) {
            return only;
        }
        return switch (value.op()) {
            case ADD32, ADD64 -> first != null && second != null ? builder.op(Op.ADD64, first, second) : only;
            case SHL32, SHL64 -> builder.op(Op.SHL64, only, value.arg(1));
            default -> builder.op(Op.MUL64, only, inner.apply(builder, value.arg(first != null ? 1 : 0)));
        };
    }
}
