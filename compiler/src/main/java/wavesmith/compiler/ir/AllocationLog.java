package wavesmith.compiler.ir;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the register allocator saw and did in one function. Only a compile that is being explained keeps one. */
public final class AllocationLog {
    /**
     * Values that share spill slots: a tuple, or a web of phis.
     *
     * @param peak where, in their lives, the most values of the bank are live
     * @param pressure how many are live there
     * @param nextUse their first use after the peak, unless only a later round of a loop has one
     * @param call a call that they live across, if any
     */
    public record Spill(
            Bank bank,
            int registers,
            Node definition,
            Node peak,
            int pressure,
            @Nullable Node nextUse,
            @Nullable Node call,
            List<Node> stores,
            List<Node> reloads) {}

    /** The values of one bank that are live at each node that touches it, and the registers that there were for them. */
    public record Pressure(Map<Node, Integer> live, int capacity) {}

    private final Map<Bank, Pressure> pressures = new EnumMap<>(Bank.class);
    private final List<Spill> spills = new ArrayList<>();
    private final List<Node> labelled = new ArrayList<>();

    /** Starts the record of a bank, for the caller to fill. */
    public Pressure begin(Bank bank, int capacity) {
        Pressure pressure = new Pressure(new HashMap<>(), capacity);
        pressures.put(bank, pressure);
        return pressure;
    }

    public Pressure pressure(Bank bank) {
        return pressures.getOrDefault(bank, new Pressure(Map.of(), 0));
    }

    public List<Spill> spills() {
        return spills;
    }

    /** Gives a number for a node's instructions to carry in place of its location. */
    public int label(Node node) {
        labelled.add(node);
        return labelled.size();
    }

    /** The node of a {@link #label}; null for 0, which is that of an instruction without one. */
    public @Nullable Node labelled(int label) {
        return label > 0 ? labelled.get(label - 1) : null;
    }
}
