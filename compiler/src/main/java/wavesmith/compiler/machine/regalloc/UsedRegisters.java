package wavesmith.compiler.machine.regalloc;

import java.util.BitSet;
import wavesmith.compiler.ir.Bindings;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.isa.Operand;
import wavesmith.isa.Target;

/** The physical registers that a function's nodes name. */
public final class UsedRegisters {
    private static final int NUMBERS = Target.MOST_VGPRS;

    private final BitSet named = new BitSet();
    private final BitSet written = new BitSet();

    public UsedRegisters(Function function) {
        for (Block block : function.blocks()) {
            for (Node node = block.first(); node != null; node = node.next()) {
                add(node);
            }
        }
        named.or(written);
    }

    private void add(Node node) {
        boolean arrives = node.is(Op.RESULT) && node.arg(0).is(Op.ENTRY);
        add(arrives ? named : written, node.register());
        for (int i = 0; i < node.argCount(); i++) {
            add(named, node.arg(i).register());
        }
        if (node.is(Op.INLINE_ASM)) {
            for (int clobber : node.detail(Bindings.class).clobbers()) {
                add(written, clobber);
            }
        }
    }

    private static void add(BitSet set, int operand) {
        if (Operand.isRegister(operand)) {
            int first = Operand.kind(operand) * NUMBERS + Operand.number(operand);
            for (int bit = first; bit < first + Operand.width(operand); bit++) {
                // Nearly all are set already, and asking is the quicker.
                if (!set.get(bit)) {
                    set.set(bit);
                }
            }
        }
    }

    public boolean isNamed(int kind, int number) {
        return named.get(kind * NUMBERS + number);
    }

    public boolean isWritten(int kind, int number) {
        return written.get(kind * NUMBERS + number);
    }

    /** One more than the highest register of a vector kind that is named. */
    int count(int kind) {
        return Math.max(0, named.previousSetBit((kind + 1) * NUMBERS - 1) + 1 - kind * NUMBERS);
    }
}
