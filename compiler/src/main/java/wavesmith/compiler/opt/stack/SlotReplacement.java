package wavesmith.compiler.opt.stack;

import java.util.ArrayList;
import java.util.List;
import wavesmith.compiler.ir.Builder;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;

/**
 * Promotes the stack slots of a function that no optimizer has seen, apart from those that are indexed at run time: their
 * indices may yet become constants. Control flow must be in normal form.
 */
public final class SlotReplacement {
    /** Each round takes one step for all slots. A slot that is promoted can reveal the uses of others. */
    private static final int MAX_ROUNDS = 16;

    private final Function function;
    private final Builder builder;

    private final Obstacles obstacles = new Obstacles();

    public SlotReplacement(Function function) {
        this.function = function;
        this.builder = new Builder(function);
    }

    /** Gives whether anything changed. It leaves dead code. */
    public boolean run() {
        int round = 0;
        while (round < MAX_ROUNDS && step(round == 0)) {
            round++;
        }
        return round > 0;
    }

    /**
     * Plain slots may hold the addresses of others, so they go first if any escapes: as much as possible is then known when a copy is
     * cut into fields. Those that splitting makes otherwise wait for each other, since each promotion walks the function.
     */
    private boolean step(boolean isFirst) {
        List<Node> allocas = obstacles.unhinderedIn(function);
        if (allocas.isEmpty()) {
            return false;
        }
        List<StackSlot> slots = StackSlot.among(allocas, Integer.MAX_VALUE, obstacles);
        boolean hasEscaping = slots.size() < allocas.size();
        if (slots.removeIf(slot -> ConstantSlots.replace(slot, builder))) {
            return true;
        }
        List<StackSlot> plain = new ArrayList<>();
        List<StackSlot> mixed = new ArrayList<>();
        for (StackSlot slot : slots) {
            if (RegisterArray.isIndexed(slot)) {
                obstacles.noteIndexed(slot);
            } else {
                (slot.hasSeparateFields() && !slot.hasAggregateAccess() ? plain : mixed).add(slot);
            }
        }
        SlotPromotion promotion = new SlotPromotion(function);
        if (hasEscaping && promotion.promote(plain)) {
            return true;
        }
        if (new SlotSplitting(builder).step(mixed)) {
            promotion.promote(isFirst ? plain : List.of());
            return true;
        }
        mixed.removeIf(slot -> !slot.transfers().isEmpty() || !(slot.hasSeparateFields() || RegisterArray.suits(slot)));
        plain.addAll(mixed);
        return promotion.promote(plain) || (hasEscaping && SlotChoices.run(builder));
    }
}
