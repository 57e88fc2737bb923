package wavesmith.compiler.opt.stack;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import wavesmith.compiler.analysis.Place;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;

/**
 * Remembers for each stack slot one use that keeps it in memory. While that use stands, nobody need walk the function to look at the
 * others.
 */
final class Obstacles {
    /** @param isIndexed whether the argument is an address with a variable step, rather than one that escapes */
    private record Obstacle(Node user, int argument, boolean isIndexed) {
        boolean standsFor(Node alloca) {
            // A store to a promoted slot has one argument.
            Place place = user.isPlaced() && argument < user.argCount() ? Place.of(user.arg(argument)) : null;
            return place != null && place.root() == alloca && !(isIndexed && place.base() == alloca);
        }
    }

    private final Map<Node, Obstacle> byAlloca = new HashMap<>();

    /** The static allocas that nothing is known to keep in memory, in the order in which they stand. */
    List<Node> unhinderedIn(Function function) {
        List<Node> allocas = StackSlot.staticAllocas(function);
        if (!byAlloca.isEmpty()) {
            allocas.removeIf(alloca -> {
                Obstacle obstacle = byAlloca.get(alloca);
                return obstacle != null && obstacle.standsFor(alloca);
            });
        }
        return allocas;
    }

    void noteEscape(StackSlot slot, Node user, int argument) {
        byAlloca.put(slot.alloca(), new Obstacle(user, argument, false));
    }

    /** An index is no obstacle to {@link ConstantSlots}, which looks for a single copy. */
    void noteIndexed(StackSlot slot) {
        for (StackSlot.Use use : slot.accesses()) {
            if (use.position().isDynamic() && slot.transfers().size() != 1) {
                byAlloca.put(slot.alloca(), new Obstacle(use.node(), 0, true));
                return;
            }
        }
    }
}
