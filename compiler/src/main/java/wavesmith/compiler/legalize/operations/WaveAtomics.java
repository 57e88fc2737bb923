package wavesmith.compiler.legalize.operations;

import static wavesmith.isa.Opcodes.*;

import java.util.function.UnaryOperator;
import wavesmith.compiler.ir.Access;
import wavesmith.compiler.ir.AddressSpace;
import wavesmith.compiler.ir.AtomicOp;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Predicate;
import wavesmith.compiler.ir.Type;

/** Lets one lane do an atomic update for its whole wave, where all lanes update the same address. */
final class WaveAtomics {
    private final SizedBuilder code;
    private final Integers integers;
    private final Updates updates;

    WaveAtomics(SizedBuilder code, Integers integers, Updates updates) {
        this.code = code;
        this.integers = integers;
        this.updates = updates;
    }

    boolean applies(AtomicOp op, Type type, Memory.Place place, Node operand, boolean isNative) {
        Access access = place.access();
        boolean isCombinable = switch (op) {
            case ADD, SUB, AND, OR, XOR, MAX, MIN, UMAX, UMIN, FADD, FSUB, FMIN, FMAX ->
                !type.isVector() && type.bits() >= 32;
            default -> false;
        };
        // LDS works through the lanes faster than a loop over them could.
        return isCombinable
                && (access.space() == AddressSpace.GLOBAL
                        || (access.space() == AddressSpace.LDS && (!isNative || isCounted(type, operand))))
                && !access.is(Access.VOLATILE)
                && code.function().attributes().maxWorkgroupSize() > 1
                && EvidentUniformity.holds(place.address());
    }

    /** Whether the number of lanes tells what they give together. */
    private static boolean isCounted(Type type, Node operand) {
        return type.isInteger() && EvidentUniformity.holds(operand);
    }

    /** Gives each lane the value that it would have seen if the lanes had taken turns from the lowest. */
    Node update(AtomicOp op, Type type, Node operand, boolean isUsed, UnaryOperator<Node> updateWith) {
        Node active = code.ballot(code.bool(true));
        Node rank = code.i32(0);
        for (int i = 0; i < active.type().dwords(); i++) {
            rank = code.machine(i == 0 ? V_MBCNT_LO_U32_B32 : V_MBCNT_HI_U32_B32, code.word(active, i), rank);
            rank.addFlags(Flags.DIVERGENT);
        }
        LaneScan scan;
        if (isCounted(type, operand)) {
            Node lanes = code.machine(active.type().dwords() == 2 ? S_BCNT1_I32_B64 : S_BCNT1_I32_B32, active);
            scan = new LaneScan(repeated(op, operand, lanes), repeated(op, operand, rank));
        } else {
            AtomicOp gather = op == AtomicOp.SUB ? AtomicOp.ADD : op == AtomicOp.FSUB ? AtomicOp.FADD : op;
            Node identity = LaneScan.identity(code, gather, type.dwords());
            scan = LaneScan.of(code, operand, identity, (a, b) -> updates.apply(gather, type, a, b), isUsed);
        }
        Node isFirst = code.test(Predicate.EQ, rank, 0);
        Node old = code.choose(
                isFirst,
                () -> updateWith.apply(scan.total()),
                () -> code.function().undef(operand.type()));
        if (!isUsed) {
            return old;
        }
        Node first = code.uniform(old);
        Node later = updates.apply(op, type, first, scan.below());
        boolean addsUp = op == AtomicOp.ADD || op == AtomicOp.SUB || op == AtomicOp.XOR;
        boolean startsNeutral = type.isInteger() && (addsUp || !isCounted(type, operand));
        return startsNeutral ? later : code.select(isFirst, first, later);
    }

    /** The operand with which one update does as much as several, of which there must be some unless they add up. */
    private Node repeated(AtomicOp op, Node operand, Node times) {
        int dwords = operand.type().dwords();
        return switch (op) {
            case ADD, SUB -> integers.multiply(operand, integers.extend(times, 32, dwords, false));
            case XOR -> integers.multiply(operand, integers.extend(times, 1, dwords, false));
            default -> operand;
        };
    }
}
