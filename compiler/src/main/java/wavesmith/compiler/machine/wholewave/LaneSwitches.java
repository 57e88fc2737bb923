package wavesmith.compiler.machine.wholewave;

import wavesmith.compiler.ir.Bank;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Builder;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Type;
import wavesmith.compiler.machine.select.MaskOpcodes;
import wavesmith.isa.Format;
import wavesmith.isa.Operand;

/**
 * Switches every lane on before whole-wave code, and the block's own lanes on again after it. This comes after all
 * vector moves and spills have been placed, since each of those belongs to one side.
 */
public final class LaneSwitches {
    private final Builder builder;
    private final int move;
    private final Node exec;

    private LaneSwitches(Function function) {
        builder = new Builder(function);
        move = MaskOpcodes.of(function.target()).move();
        exec = function.register(function.target().exec(), Type.I1);
    }

    public static void run(Function function) {
        if (function.frame().hasWholeWaveCode()) {
            function.blocks().forEach(new LaneSwitches(function)::visit);
        }
    }

    /** Whether it matters to a machine node which lanes are switched on. */
    static boolean readsExec(Node node) {
        for (int i = 0; i < node.argCount(); i++) {
            Node argument = node.arg(i);
            if (argument.is(Op.REGISTER)
                    && Operand.overlap(
                            argument.register(),
                            node.block().function().target().exec())) {
                return true;
            }
        }
        return switch (node.op()) {
            case PHI, RESULT, TUPLE, EXTRACT, COPY, ADDRESS -> false;
            case MACHINE ->
                node.has(Flags.PINNED)
                        || !(node.opcode().format().isScalarAlu()
                                || node.opcode().format() == Format.SMEM);
            default -> true;
        };
    }

    private void visit(Block block) {
        Node saved = null;
        for (Node node = block.afterPhis(); node != null; node = node.next()) {
            if (node.has(Flags.WHOLE_WAVE) == (saved != null) || !readsExec(node)) {
                continue;
            }
            builder.before(node);
            if (saved == null) {
                saved = move(exec);
                setExec(builder.bool(true));
            } else {
                setExec(saved);
                saved = null;
            }
        }
    }

    /** Plain moves leave SCC alone, so they can stand anywhere. */
    private Node move(Node mask) {
        Node node = builder.machine(move, Type.I1, mask);
        node.setBank(Bank.SCALAR);
        node.addFlags(Flags.PINNED);
        return node;
    }

    private void setExec(Node mask) {
        move(mask).setRegister(exec.register());
    }
}
