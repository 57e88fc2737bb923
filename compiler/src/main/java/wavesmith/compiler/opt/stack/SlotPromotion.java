package wavesmith.compiler.opt.stack;

import java.util.List;
import java.util.Map;
import wavesmith.compiler.analysis.DeadCode;
import wavesmith.compiler.ir.Builder;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Variables;

/**
 * Moves stack slots into registers. A slot whose fields are accessed separately becomes one value for each field, and
 * any other becomes a {@link RegisterArray} if that is cheap enough. Control flow must be in normal form.
 */
public final class SlotPromotion {
    /** Promoting a slot can reveal the uses of another whose address it held. */
    private static final int MAX_ROUNDS = 5;

    private static final int MAX_TRANSFER_BYTES = 256;

    private final Function function;
    private final Builder builder;
    private int dynamicDwords;

    SlotPromotion(Function function) {
        this.function = function;
        this.builder = new Builder(function);
    }

    public static void run(Function function) {
        SlotPromotion pass = new SlotPromotion(function);
        boolean hasChanged = true;
        for (int round = 0; hasChanged && round < MAX_ROUNDS; round++) {
            List<StackSlot> slots = pass.candidates();
            hasChanged = !slots.isEmpty() && (pass.expandTransfers(slots) || pass.promote(slots));
            if (hasChanged) {
                DeadCode.remove(function);
            }
        }
    }

    /** The smallest first, since they gain the most for their registers. */
    private List<StackSlot> candidates() {
        List<StackSlot> slots = StackSlot.among(StackSlot.staticAllocas(function), MAX_TRANSFER_BYTES, new Obstacles());
        slots.removeIf(slot -> !slot.hasSeparateFields() && !RegisterArray.suits(slot));
        slots.sort((a, b) -> Integer.compare(a.size(), b.size()));
        return slots;
    }

    private boolean expandTransfers(List<StackSlot> slots) {
        boolean hasExpanded = false;
        for (StackSlot slot : slots) {
            for (StackSlot.Use transfer : slot.transfers()) {
                if (transfer.node().isPlaced()) {
                    Transfers.expand(transfer.node(), builder, Map.of());
                    hasExpanded = true;
                }
            }
        }
        return hasExpanded;
    }

    boolean promote(List<StackSlot> slots) {
        Variables variables = new Variables(builder);
        boolean hasPromoted = false;
        for (StackSlot slot : slots) {
            if (slot.hasSeparateFields()) {
                promoteFields(slot, variables);
            } else if (claimRegisters(slot)) {
                new RegisterArray(slot, builder, variables).replaceAccesses();
            } else {
                continue;
            }
            slot.remove();
            hasPromoted = true;
        }
        if (hasPromoted) {
            variables.resolve();
        }
        return hasPromoted;
    }

    /** An array that is indexed at run time stays alive as a whole, so such arrays get a quarter of the registers. */
    private boolean claimRegisters(StackSlot slot) {
        int dwords = RegisterArray.isIndexed(slot) ? Math.ceilDiv(slot.size(), 4) : 0;
        int occupancy = Math.max(
                function.attributes().minWavesPerUnit(),
                function.target().simd().minOccupancy(function.attributes().maxWorkgroupSize()));
        int budget = Math.min(
                        function.target().addressableVgprs(),
                        function.target().simd().vgprBudget(occupancy))
                / 4;
        if (dynamicDwords + dwords > budget) {
            return false;
        }
        dynamicDwords += dwords;
        return true;
    }

    private void promoteFields(StackSlot slot, Variables variables) {
        Variables.Cell cell = null;
        long offset = 0;
        for (StackSlot.Use use : slot.accesses()) {
            if (cell == null || use.offset() != offset || use.bytes() == 0) {
                cell = variables.add(use.type());
                offset = use.bytes() == 0 ? -1 : use.offset();
            }
            variables.redirect(use.node(), cell);
        }
    }
}
