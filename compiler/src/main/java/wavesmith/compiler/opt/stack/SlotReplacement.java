package wavesmith.compiler.opt.stack;

import java.util.ArrayList;
import java.util.List;
import wavesmith.compiler.ir.Builder;
import wavesmith.compiler.ir.Function;

/**
 * Promotes the stack slots of a function that no optimizer has seen, apart from those that are indexed at run time: their
 * indices may yet become constants. Control flow must be in normal form.
 */
public final class SlotReplacement {
    /** Each round takes one step for all slots. A slot that is promoted can reveal the uses of others. */
    private static final int MAX_ROUNDS = 16;

    private final Function function;
    private final Builder builder;

    private SlotReplacement(Function function) {
        this.function = function;
        this.builder = new Builder(function);
    }

    /** Gives whether anything changed. */
    public static boolean run(Function function) {
        SlotReplacement pass = new SlotReplacement(function);
        int round = 0;
        while (round < MAX_ROUNDS && pass.step()) {
            round++;
        }
        return round > 0;
    }

    /** The plain slots go first, so that as much as possible is known when a copy is cut into fields. */
    private boolean step() {
        List<StackSlot> slots = StackSlot.all(function, Integer.MAX_VALUE);
        boolean hasEscaping = slots.size() < StackSlot.staticAllocas(function).size();
        if (slots.removeIf(slot -> ConstantSlots.replace(slot, builder))) {
            return true;
        }
        slots.removeIf(RegisterArray::isIndexed);
        SlotPromotion promotion = new SlotPromotion(function);
        List<StackSlot> plain = new ArrayList<>(slots);
        plain.removeIf(slot -> !slot.hasSeparateFields() || slot.hasAggregateAccess());
        if (promotion.promote(plain) || new SlotSplitting(builder).step(slots)) {
            return true;
        }
        slots.removeIf(slot -> !slot.transfers().isEmpty() || !(slot.hasSeparateFields() || RegisterArray.suits(slot)));
        return promotion.promote(slots) || (hasEscaping && SlotChoices.run(builder));
    }
}
