package wavesmith.compiler.machine.linearize;

import java.util.List;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.Bank;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Builder;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Type;
import wavesmith.compiler.machine.regalloc.UsedRegisters;
import wavesmith.isa.Encoding;
import wavesmith.isa.Opcodes;
import wavesmith.isa.Operand;

/**
 * Keeps track of waiting lanes where a mask for each block would be too many: the masks would be spilled, and they would
 * cost time and code in proportion to their number times the blocks that they pass. Instead a lane that starts to wait
 * writes the number of its block into a VGPR, and joins one mask of all such lanes.
 */
final class Tickets {
    /** Up to this many masks may be live at once. */
    private static final int MOST_MASKS = 32;

    private final Function function;
    private final Masks masks;
    private final Builder builder;
    private final int register;
    private final WaveVariable waiting;

    /** By block index, among the lanes' blocks. */
    private final boolean[] isNumbered;

    private Tickets(Function function, Masks masks, int register, boolean[] isNumbered) {
        this.function = function;
        this.masks = masks;
        this.builder = masks.builder();
        this.register = register;
        this.isNumbered = isNumbered;
        this.waiting = new WaveVariable(function.entry(), function.constant(Type.I1, 0), Bank.SCALAR);
    }

    /** Null if masks will do, or if no VGPR is free. Whole-wave code may need all that are. */
    static @Nullable Tickets ifNeeded(Function function, WaveGraph graph, Masks masks) {
        boolean[] isNumbered = graph.blocks().size() > MOST_MASKS ? choose(graph) : null;
        if (isNumbered == null || function.frame().hasWholeWaveCode()) {
            return null;
        }
        UsedRegisters used = new UsedRegisters(function);
        for (int number = 0; number < function.frame().wholeWaveCeiling(); number++) {
            if (!used.isNamed(Operand.VGPR, number)) {
                return new Tickets(function, masks, Operand.vgpr(number, 1), isNumbered);
            }
        }
        return null;
    }

    /** A block's mask lives from its origin on. Chooses the blocks whose masks would live long, and pass a crowded place. */
    private static boolean @Nullable [] choose(WaveGraph graph) {
        List<Block> blocks = graph.blocks();
        int[] starting = new int[blocks.size()];
        for (Block block : blocks) {
            if (graph.isGuarded(block)) {
                starting[WaveGraph.origin(block).index()]++;
            }
        }
        boolean[] chosen = new boolean[blocks.size()];
        int live = 0;
        int lastCrowded = -1;
        for (Block block : blocks) {
            if (graph.isGuarded(block)) {
                int origin = WaveGraph.origin(block).index();
                chosen[block.index()] =
                        origin <= lastCrowded && block.index() - origin > MOST_MASKS && !block.isLoopHeader();
                live--;
            }
            live += starting[block.index()];
            lastCrowded = live > MOST_MASKS ? block.index() : lastCrowded;
        }
        return lastCrowded < 0 ? null : chosen;
    }

    boolean serves(Block block) {
        return isNumbered[block.index()];
    }

    /** At the end of a block, the active lanes start to wait: those for which a condition has a value, if there is one. */
    void take(Block departure, int ticket, @Nullable Node condition, boolean value) {
        waiting.assign(departure, old -> {
            masks.atEndOf(departure);
            // The other active lanes do not wait, so their tickets mean nothing.
            write(Opcodes.V_MOV_B32, builder.i32(ticket)).setEncoding(Encoding.E32);
            return condition == null ? masks.withActive(old) : masks.withActive(old, condition.current(), value);
        });
    }

    /** All active lanes start to wait, for one of two blocks. */
    void takeEither(Block departure, Node condition, int ifTrue, int ifFalse) {
        waiting.assign(departure, old -> {
            masks.atEndOf(departure);
            write(Opcodes.V_CNDMASK_B32, builder.i32(0), builder.i32(-1), condition.current());
            write(Opcodes.V_AND_B32, scalar(ifTrue ^ ifFalse), function.register(register));
            write(Opcodes.V_XOR_B32, scalar(ifFalse), function.register(register));
            return masks.withActive(old);
        });
    }

    /** At the end of a guard, switches on the lanes that have a ticket. */
    void call(Block guard, int ticket) {
        waiting.assign(guard, old -> {
            masks.atEndOf(guard);
            masks.setExec(old);
            Node called = builder.machine(Opcodes.V_CMP_EQ_U32, Type.I1, scalar(ticket), function.register(register));
            called.setBank(Bank.SCALAR);
            masks.setExec(called);
            return masks.without(old, called);
        });
    }

    /** Builds the code for all that has been asked. */
    void finish() {
        waiting.resolve(function.blocks().getLast());
    }

    private Node write(int opcode, Node... arguments) {
        Node node = builder.machine(opcode, Type.I32, arguments);
        node.setRegister(register);
        node.setBank(Bank.VECTOR);
        node.addFlags(Flags.PINNED);
        return node;
    }

    /** Not every target takes a literal in a long instruction. */
    private Node scalar(int number) {
        Node node = builder.machine(Opcodes.S_MOV_B32, Type.I32, builder.i32(number));
        node.setBank(Bank.SCALAR);
        return node;
    }
}
