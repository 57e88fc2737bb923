package wavesmith.compiler.machine.linearize;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.analysis.Users;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Loop;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.uniformity.LoopClosing;

/**
 * Carries scalars and whole-wave values out of loops. The wave may leave a loop on a path that no lane takes, so that a definition inside it
 * no longer dominates its uses outside. The copy that closes a lane mask also has to keep the bits of lanes that have left.
 */
final class Escapes {
    /** A value, and the preheader of the outermost loop that it leaves. */
    private record Escape(Node value, Block preheader) {}

    private final Function function;
    private final Masks masks;
    private final List<Escape> escapes = new ArrayList<>();

    /** By node id, once there is an escape: one more than its place in the list. */
    private int[] positions = {};

    /** Looks at the graph that lanes see. */
    Escapes(Function function, Masks masks) {
        this.function = function;
        this.masks = masks;

        boolean[] followsLoop = new boolean[function.blocks().size()];
        for (Block block : function.blocks()) {
            Block dominator = block.dominator();
            if (dominator != null) {
                Loop loop = dominator.loop();
                followsLoop[block.index()] = followsLoop[dominator.index()] || (loop != null && !loop.contains(block));
                // Unless a block of a loop that has ended dominates it, only phis can see into one.
                noteUses(block, followsLoop[block.index()] ? null : block.afterPhis());
            }
        }
    }

    private void noteUses(Block block, @Nullable Node end) {
        for (Node user = block.first(); user != null && user != end; user = user.next()) {
            for (int i = 0; i < user.argCount(); i++) {
                if (user.arg(i).isPlaced() && user.arg(i).block() != block) {
                    note(user.arg(i), block);
                }
            }
        }
    }

    private void note(Node value, Block use) {
        Block preheader = null;
        for (Loop loop = value.block().loop(); loop != null && !loop.contains(use); loop = loop.parent()) {
            preheader = loop.preheader();
        }
        if (preheader == null) {
            return;
        }
        if (escapes.isEmpty()) {
            positions = new int[function.nodeCount()];
        }
        if (positions[value.id()] == 0) {
            escapes.add(new Escape(value, preheader));
            positions[value.id()] = escapes.size();
        } else if (preheader.index()
                < escapes.get(positions[value.id()] - 1).preheader().index()) {
            escapes.set(positions[value.id()] - 1, new Escape(value, preheader));
        }
    }

    /** Works on the graph that the wave sees. */
    void rebuild() {
        if (escapes.isEmpty()) {
            return;
        }
        Users users = new Users(function);
        for (Escape escape : escapes) {
            Node value = escape.value().current();
            if (value.isPlaced() && value.block().index() > escape.preheader().index()) {
                rebuild(value, escape.preheader(), users);
            }
        }
    }

    private void rebuild(Node value, Block preheader, Users users) {
        boolean closes = LoopClosing.isClosing(value);
        Block home = value.block();
        Block last = home;
        for (int u = 0; u < users.count(value); u++) {
            Node user = users.get(value, u);
            for (int i = 0; i < user.argCount(); i++) {
                if (user.arg(i) == value && blockOfUse(user, i).index() > last.index()) {
                    last = blockOfUse(user, i);
                }
            }
        }
        WaveVariable variable = new WaveVariable(preheader, function.undef(value.type()), value.bank());
        variable.assign(home, old -> {
            masks.before(value);
            return closes ? masks.merge(old, value.arg(0)) : value;
        });
        variable.resolve(last);
        for (int u = 0; u < users.count(value); u++) {
            Node user = users.get(value, u);
            for (int i = 0; i < user.argCount(); i++) {
                if (user.arg(i) == value) {
                    user.setArg(i, variable.atEndOf(blockOfUse(user, i)));
                }
            }
        }
    }

    private static Block blockOfUse(Node user, int argument) {
        return user.is(Op.PHI) ? user.block().predecessor(argument) : user.block();
    }
}
