package wavesmith.compiler.legalize.operations;

import static wavesmith.isa.Opcodes.*;

import java.util.function.BinaryOperator;
import wavesmith.compiler.ir.AtomicOp;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Predicate;

/**
 * Combines a value of one or two dwords over the active lanes, which the scalar unit visits one by one from the lowest.
 *
 * @param total what all lanes give together
 * @param below what the lanes below each lane give together; undefined unless it was asked for
 */
public record LaneScan(Node total, Node below) {
    public static LaneScan of(
            SizedBuilder code, Node value, Node identity, BinaryOperator<Node> combine, boolean wantsBelow) {
        Node[] words = code.words(value);
        Node active = code.ballot(code.bool(true));
        boolean isWide = active.type().dwords() == 2;
        SizedBuilder.Repetition loop = code.repeat();
        Node total = loop.carry(identity);
        Node waiting = loop.carry(active);
        Node lane = code.machine(isWide ? S_CTZ_I32_B64 : S_CTZ_I32_B32, waiting);
        Node[] read = new Node[words.length];
        Node[] below = new Node[words.length];
        for (int i = 0; i < words.length; i++) {
            read[i] = code.machine(V_READLANE_B32, words[i], lane);
            below[i] = code.undef();
            if (wantsBelow) {
                Node written = loop.carry(below[i]);
                below[i] = code.machine(V_WRITELANE_B32, code.uniform(code.word(total, i)), lane, written);
                below[i].addFlags(Flags.DIVERGENT);
                written.addArg(below[i]);
            }
        }
        Node next = combine.apply(total, code.tuple(read));
        Node rest = code.machine(isWide ? S_BITSET0_B64 : S_BITSET0_B32, lane, waiting);
        waiting.addArg(rest);
        if (code.mayRunInWholeWave() && !wantsBelow) {
            next = code.select(isAny(code, waiting), next, total);
            loop.again(isAny(code, rest), code.target().waveSize());
        } else {
            loop.again(isAny(code, rest));
        }
        total.addArg(next);
        return new LaneScan(next, code.tuple(below));
    }

    private static Node isAny(SizedBuilder code, Node lanes) {
        int dwords = lanes.type().dwords();
        return code.compare(dwords == 2 ? Op.ICMP64 : Op.ICMP32, Predicate.NE, lanes, code.constant(0, dwords));
    }

    /** The operand with which an update leaves a number of one or two dwords as it is. */
    public static Node identity(SizedBuilder code, AtomicOp op, int dwords) {
        long sign = 1L << (32 * dwords - 1);
        return switch (op) {
            case FMIN, FMAX -> dwords == 1 ? code.f32(Float.NaN) : code.f64(Double.NaN);
            case UMIN, AND -> code.constant(-1, dwords);
            case MIN -> code.constant(sign - 1, dwords);
            case MAX, FADD -> code.constant(sign, dwords);
            default -> code.constant(0, dwords);
        };
    }
}
