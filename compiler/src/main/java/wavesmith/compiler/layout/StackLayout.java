package wavesmith.compiler.layout;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import wavesmith.compiler.ir.Builder;
import wavesmith.compiler.ir.Frame;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Refusal;
import wavesmith.compiler.ir.Type;
import wavesmith.compiler.opt.stack.Lifetimes;
import wavesmith.compiler.opt.stack.StackSlot;

/**
 * Gives the static allocas their places in the frame, and drops the lifetime markers. Slots that are never alive
 * together share a place, and then start at the same offset, by which later passes know them for one object.
 */
public final class StackLayout {
    private static final int MAX_FRAME_BYTES = 1 << 24;

    /** Slots that share memory, with all the slots that one of them conflicts with. */
    private static final class Place {
        final List<Node> slots = new ArrayList<>();
        final BitSet conflicts = new BitSet();
        long size;
        int alignment = 1;
    }

    private StackLayout() {}

    public static void run(Function function) {
        List<Node> slots = StackSlot.staticAllocas(function);
        List<Node> markers = function.find(Op.INTRINSIC);
        markers.removeIf(call -> !call.marksLifetime());
        slots.sort((a, b) -> Long.compare(b.arg(0).immediate(), a.arg(0).immediate()));
        BitSet[] conflicts = Lifetimes.conflicts(function, slots, markers);
        for (Node marker : markers) {
            marker.remove();
        }
        List<Place> places = new ArrayList<>();
        for (int i = 0; i < slots.size(); i++) {
            if (slots.get(i).uses() == 0) {
                slots.get(i).remove();
            } else {
                add(places, slots.get(i), i, conflicts[i]);
            }
        }
        places.sort((a, b) -> Integer.compare(b.alignment, a.alignment));
        for (Place place : places) {
            allocate(function, place);
        }
    }

    private static void add(List<Place> places, Node slot, int number, BitSet conflicts) {
        int index = number < Lifetimes.MAX_SLOTS ? 0 : places.size();
        while (index < places.size() && places.get(index).conflicts.get(number)) {
            index++;
        }
        if (index == places.size()) {
            places.add(new Place());
        }
        Place place = places.get(index);
        place.slots.add(slot);
        place.conflicts.or(conflicts.get(0, Lifetimes.MAX_SLOTS));
        place.size = Math.max(place.size, Math.max(1, slot.arg(0).immediate()));
        place.alignment = Math.max(place.alignment, (int) slot.immediate());
    }

    /** A callable function does not know where its frame starts, so it finds a stricter alignment at run time. */
    private static void allocate(Function function, Place place) {
        int slack = function.isKernel() ? 0 : Math.max(0, place.alignment - Frame.ALIGNMENT);
        if (function.frame().size() + place.size + place.alignment > MAX_FRAME_BYTES) {
            throw Refusal.ofScratch(
                    place.slots.getFirst().location(),
                    "the stack frame of " + function,
                    function.frame().size() + place.size,
                    function.target());
        }
        int offset = function.frame().allocate((int) place.size + slack, place.alignment - slack);
        Builder builder = new Builder(function);
        for (Node slot : place.slots) {
            builder.before(slot);
            Node address = builder.add(Op.FRAME, slot.type(), offset + slack);
            if (slack > 0) {
                Node bits = builder.add(Op.PTRTOINT, Type.I32, 0, address);
                Node aligned = builder.add(Op.AND, Type.I32, 0, bits, builder.i32(-place.alignment));
                address = builder.add(Op.INTTOPTR, slot.type(), 0, aligned);
            }
            slot.replaceWith(address);
        }
    }
}
