package wavesmith.compiler.uniformity;

import java.util.ArrayList;
import java.util.List;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Builder;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Loop;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;

/**
 * Lets each value out of a divergent loop only through a convergent copy inside it. The copy writes just the lanes that
 * are still in the loop, so each lane keeps the value of its own last iteration, which a scalar register or a plain lane
 * mask would not. It also keeps the selector from moving work across the loop's exit.
 */
public final class LoopClosing {
    private LoopClosing() {}

    /** Tells whether it made a copy. */
    static boolean run(Function function, Uniformity uniformity) {
        if (uniformity.divergentLoops().isEmpty()) {
            return false;
        }
        ChosenUses uses = escapingUses(function);
        Builder builder = new Builder(function);
        boolean[] headsDivergentLoop = new boolean[function.blocks().size()];
        for (Loop loop : uniformity.divergentLoops()) {
            headsDivergentLoop[loop.header().index()] = true;
        }
        int nodesBefore = function.nodeCount();
        List<Loop> left = new ArrayList<>();
        for (Block block : function.blocks()) {
            for (Node node = block.loop() == null ? null : block.first(); node != null; node = node.next()) {
                if (isClosing(node) || node.type().isVoid()) {
                    continue;
                }

                for (Loop loop = block.loop(); loop != null && isUsedAfter(node, loop, uses); loop = loop.parent()) {
                    if (headsDivergentLoop[loop.header().index()]) {
                        left.add(loop);
                    }
                }
                while (!left.isEmpty()) {
                    close(node, left.removeLast(), uses, builder);
                }
            }
        }
        return function.nodeCount() > nodesBefore;
    }

    /** The uses outside the innermost loop of their value. */
    private static ChosenUses escapingUses(Function function) {
        ChosenUses uses = new ChosenUses(function);
        for (Block block : function.blocks()) {
            for (Node node = block.first(); node != null; node = node.next()) {
                for (int i = 0; i < node.argCount(); i++) {
                    Loop loop = node.arg(i).isPlaced() ? node.arg(i).block().loop() : null;
                    if (loop != null && !loop.contains(block)) {
                        uses.add(node, i);
                    }
                }
            }
        }
        return uses;
    }

    private static boolean isUsedAfter(Node value, Loop loop, ChosenUses uses) {
        for (int use = uses.first(value); use != ChosenUses.END; use = uses.next(use)) {
            if (!loop.contains(uses.user(use).block())) {
                return true;
            }
        }
        return false;
    }

    public static boolean isClosing(Node node) {
        return node.is(Op.COPY) && node.has(Flags.CONVERGENT);
    }

    private static void close(Node value, Loop loop, ChosenUses uses, Builder builder) {
        Node copy = null;
        for (int use = uses.first(value); use != ChosenUses.END; use = uses.next(use)) {
            Node user = uses.user(use);
            if (!loop.contains(user.block()) && user.arg(uses.position(use)) == value) {
                if (copy == null) {
                    builder.after(value);
                    copy = builder.add(Op.COPY, value.type(), 0, value);
                    copy.addFlags(Flags.CONVERGENT | Flags.DIVERGENT);
                }
                user.setArg(uses.position(use), copy);
            }
        }
    }
}
