package wavesmith.compiler.opt.loop;

import wavesmith.compiler.analysis.Invariance;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.ControlFlow;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Loop;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;

/**
 * Moves work that is the same in every iteration to before its loop. It runs on source code, and again for what legalizing
 * brings: the reciprocal of a divisor, say.
 */
public final class Hoisting {
    /** Each hoisted value may hold a register throughout the loop. */
    private static final int MAX_NEW_VALUES = 12;

    private static final int MAX_NEW_SOURCE_VALUES = 24;

    /** By the index of a loop's header. */
    private final int[] newValues;

    private final boolean isSource;

    /** By a node's id: how many of its uses have left a loop. */
    private int[] hoistedUses = {};

    private Hoisting(Function function) {
        isSource = function.stage() == Function.Stage.SOURCE;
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
        if (loop == null || !mayLeave(node, loop)) {
            return;
        }
        int growth = 1 - valuesEndedBy(node);
        int limit = isSource ? MAX_NEW_SOURCE_VALUES : MAX_NEW_VALUES;
        while (loop != null && newValues[loop.header().index()] + growth <= limit && mayLeave(node, loop)) {
            newValues[loop.header().index()] += growth;
            Invariance.hoist(node, loop);
            loop = node.block().loop();
        }
    }

    /** In sized code, what is left under a condition was not worth it in the source. */
    private boolean mayLeave(Node node, Loop loop) {
        return isInvariant(node, loop) && (isSource || freesMask(node) || runsInEveryIteration(node.block(), loop));
    }

    /** A select that was still a branch in the source has lost its condition to an outer block, where that holds scalar registers. */
    private static boolean freesMask(Node node) {
        return node.is(Op.SELECT32) && node.arg(0).uses() == 1;
    }

    private static boolean runsInEveryIteration(Block block, Loop loop) {
        for (Block predecessor : loop.header().predecessors()) {
            if (loop.contains(predecessor) && !block.dominates(predecessor)) {
                return false;
            }
        }
        return true;
    }

    /** Counts a node's uses as hoisted, and gives how many values are then used by nothing else. */
    private int valuesEndedBy(Node node) {
        int ended = 0;
        for (int i = 0; i < node.argCount(); i++) {
            Node argument = node.arg(i);
            if (argument.id() >= hoistedUses.length) {
                hoistedUses = new int[node.block().function().nodeCount()];
            }
            ended += argument.isPlaced() && ++hoistedUses[argument.id()] == argument.uses() ? 1 : 0;
        }
        return ended;
    }

    /** Whether the node usually becomes part of its user's instruction. It then moves only along with a user. */
    private static boolean isFree(Node node) {
        return switch (node.op()) {
            case TUPLE, EXTRACT, INPUT, FRAME, FNEG16, FNEG32, FNEG64, FNEG2X16, FABS16, FABS32, FABS64 -> true;
            case FNEG, EXTRACTELEMENT, BITCAST -> true;
            case ADD32, ADD64, ADD, PTRADD -> node.arg(1).isConstant();
            default -> false;
        };
    }

    private static boolean isInvariant(Node node, Loop loop) {
        return Invariance.holds(node, loop, moved -> moved == node || isFree(moved));
    }
}
