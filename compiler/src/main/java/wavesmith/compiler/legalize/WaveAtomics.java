package wavesmith.compiler.legalize;

import static wavesmith.isa.Opcodes.*;

import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;
import wavesmith.compiler.ir.Access;
import wavesmith.compiler.ir.AddressSpace;
import wavesmith.compiler.ir.AtomicOp;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Input;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Predicate;

/** Lets one lane do an atomic update for its whole wave, where all lanes ask for the same update of the same address. */
final class WaveAtomics {
    private static final int DEPTH = 6;

    private final SizedBuilder code;
    private final Integers integers;

    WaveAtomics(SizedBuilder code, Integers integers) {
        this.code = code;
        this.integers = integers;
    }

    boolean applies(AtomicOp op, Memory.Place place, Node operand) {
        int space = place.access().space();
        boolean isCombinable = switch (op) {
            case ADD, SUB, AND, OR, XOR, MAX, MIN, UMAX, UMIN -> true;
            default -> false;
        };
        return isCombinable
                && (space == AddressSpace.GLOBAL || space == AddressSpace.LDS)
                && !place.access().is(Access.VOLATILE)
                && code.function().attributes().maxWorkgroupSize() > 1
                && isUniform(place.address())
                && isUniform(operand);
    }

    /** Whether a short look shows that a sized value is the same in all lanes. */
    static boolean isUniform(Node value) {
        return isUniform(value, DEPTH);
    }

    private static boolean isUniform(Node value, int depth) {
        boolean followsArguments = switch (value.op()) {
            case TUPLE, EXTRACT -> true;
            case LOAD -> value.access().space() == AddressSpace.CONSTANT;
            default -> value.op().hasSignature() && !WholeWave.setsInactive(value);
        };
        if (!followsArguments) {
            return value.isConstant()
                    || value.is(Op.ADDRESS)
                    || (value.detail() instanceof Input input && !input.isWorkitemId());
        }
        for (int i = 0; i < value.argCount(); i++) {
            if (depth == 0 || !isUniform(value.arg(i), depth - 1)) {
                return false;
            }
        }
        return true;
    }

    /**
     * Gives each lane the value that it would have seen if the lanes had taken turns from the lowest.
     *
     * @param instruction does the update with an operand
     * @param apply computes it from an old value and an operand
     */
    Node update(
            AtomicOp op, Node operand, boolean isUsed, UnaryOperator<Node> instruction, BinaryOperator<Node> apply) {
        Node active = code.ballot(code.bool(true));
        Node lanes = code.machine(active.type().dwords() == 2 ? S_BCNT1_I32_B64 : S_BCNT1_I32_B32, active);
        Node below = code.i32(0);
        for (int i = 0; i < active.type().dwords(); i++) {

            below = code.machine(i == 0 ? V_MBCNT_LO_U32_B32 : V_MBCNT_HI_U32_B32, code.word(active, i), below);
            below.addFlags(Flags.DIVERGENT);
        }
        Node total = repeated(op, operand, lanes);
        Node isFirst = code.test(Predicate.EQ, below, 0);
        Node old = code.choose(
                isFirst, () -> instruction.apply(total), () -> code.function().undef(operand.type()));
        if (!isUsed) {
            return old;
        }
        Node first = code.uniform(old);
        Node later = apply.apply(first, repeated(op, operand, below));
        return op == AtomicOp.ADD || op == AtomicOp.SUB || op == AtomicOp.XOR
                ? later
                : code.select(isFirst, first, later);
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
