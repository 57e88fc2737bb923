package wavesmith.compiler.machine.schedule;

import wavesmith.compiler.ir.Block;

/** The current order of the units in every block, and the register pressure that it gives. */
final class Orders {
    private final DependenceGraph graph;
    /** The unit at each place. A block has the places from the number of its head to that of its tail. */
    final int[] units;
    /** The pressure after each place, as last measured. */
    final long[] profile;
    // By value id, as last measured: the units that use it, and the place of the last of them.
    final int[] users;
    final int[] deaths;

    Orders(DependenceGraph graph) {
        this.graph = graph;
        units = new int[graph.units()];
        profile = new long[graph.units()];
        users = new int[graph.valueIds()];
        deaths = new int[graph.valueIds()];
        for (int unit = 0; unit < units.length; unit++) {
            units[unit] = unit;
        }
    }

    /** Measures the current order of a block, and returns its peak. */
    long measure(Block block) {
        return measure(block, units);
    }

    long measure(Block block, int[] order) {
        int head = graph.head(block);
        int tail = graph.tail(block);
        for (int use = graph.firstUse(head), end = graph.endUse(tail); use < end; use++) {
            users[graph.usedValue(use)] = 0;
        }
        for (int place = tail; place >= head; place--) {
            int unit = order[place];
            long change = graph.births(unit);
            for (int use = graph.firstUse(unit), end = graph.endUse(unit); use < end; use++) {
                int value = graph.usedValue(use);
                if (users[value]++ == 0) {
                    deaths[value] = place;
                    change -= graph.weight(value);
                }
            }
            profile[place] = change;
        }
        long peak = profile[head];
        for (int place = head + 1; place <= tail; place++) {
            profile[place] += profile[place - 1];
            peak = Pressure.max(peak, profile[place]);
        }
        return peak;
    }

    /** Makes a block's part of another order the current one. */
    void accept(Block block, int[] order) {
        int head = graph.head(block);
        System.arraycopy(order, head, units, head, graph.tail(block) + 1 - head);
    }
}
