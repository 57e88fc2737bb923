package wavesmith.compiler.opt.loop;

import wavesmith.compiler.analysis.Invariance;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.ControlFlow;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Loop;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;

/**
 * Moves work that is the same in every iteration to before its loop. The input has had this done already, so what is
 * found here comes from legalizing: the reciprocal of a divisor, say.
 */
public final class Hoisting {
    /** Each hoisted value may hold a register throughout the loop. */
    private static final int MAX_NEW_VALUES = 12;

    /** By the index of a loop's header. */
    private final int[] newValues;

    private Hoisting(Function function) {
        newValues = new int[function.blocks().size()];
    }

    public static void run(Function function) {
        ControlFlow.analyse(function);
        Hoisting hoisting = new Hoisting(function);
        for (Block block : function.blocks()) {
            Node node = block.loop() == null ? null : block.first();
            while (node != null) {
                Node next = node.next();
                while (next != null && next.is(Op.RESULT)) {
                    next = next.next();
                }
                if (!isFree(node)) {
                    hoisting.hoist(node);
                }
                node = next;
            }
        }
    }

    private void hoist(Node node) {
        Loop loop = node.block().loop();
        while (loop != null && runsInEveryIteration(node.block(), loop) && isInvariant(node, loop)) {
            int growth = 1 - valuesEndedBy(node);
            if (newValues[loop.header().index()] + growth > MAX_NEW_VALUES) {
                return;
            }
            newValues[loop.header().index()] += growth;
            Invariance.hoist(node, loop);
            loop = node.block().loop();
        }
    }

    private static boolean runsInEveryIteration(Block block, Loop loop) {
        for (Block predecessor : loop.header().predecessors()) {
            if (loop.contains(predecessor) && !block.dominates(predecessor)) {
                return false;
            }
        }
        return true;
    }

    private static int valuesEndedBy(Node node) {
        int ended = 0;
        for (int i = 0; i < node.argCount(); i++) {
            ended += node.arg(i).isPlaced() && node.arg(i).uses() == 1 ? 1 : 0;
        }
        return ended;
    }

    /** Whether the node usually becomes part of its user's instruction. It then moves only along with a user. */
    private static boolean isFree(Node node) {
        return switch (node.op()) {
            case TUPLE, EXTRACT, INPUT, FRAME, FNEG16, FNEG32, FNEG64, FNEG2X16, FABS16, FABS32, FABS64 -> true;
            case ADD32, ADD64 -> node.arg(1).isConstant();
            default -> false;
        };
    }

    private static boolean isInvariant(Node node, Loop loop) {
        return Invariance.holds(node, loop, moved -> moved == node || isFree(moved));
    }
}
