package wavesmith.compiler.opt.stack;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import wavesmith.compiler.ir.Access;
import wavesmith.compiler.ir.AddressSpace;
import wavesmith.compiler.ir.Builder;
import wavesmith.compiler.ir.Detail;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Type;

/**
 * Takes apart the stack slots that a front end makes for structs, until each field has a slot and a type of its own:
 * scalar replacement of aggregates. A pointer that is copied as a pointer keeps what is known of its address space.
 */
final class SlotSplitting {
    private static final int MAX_MEMBERS = 128;

    /** How many copies in a row a field's type is carried through. */
    private static final int MAX_SWEEPS = 4;

    /** One end of a copy. */
    private record End(NavigableMap<Long, Type> fields, long offset) {}

    private final Builder builder;

    SlotSplitting(Builder builder) {
        this.builder = builder;
    }

    /** Takes the first step that some of the slots need, and gives whether there was any. None may be indexed. */
    boolean step(List<StackSlot> slots) {
        return splitAggregateAccesses(slots) || expandTransfers(slots) || splitSlots(slots);
    }

    private boolean splitAggregateAccesses(List<StackSlot> slots) {
        boolean hasSplit = false;
        for (StackSlot slot : slots) {
            for (StackSlot.Use use : slot.accesses()) {
                Node node = use.node();
                if (use.type().isAggregate() && use.bytes() <= RegisterArray.MAX_BYTES && isFew(use.type())) {
                    builder.before(node);
                    if (node.is(Op.LOAD)) {
                        node.replaceWith(loadMembers(node));
                    } else {
                        storeMembers(node);
                        node.remove();
                    }
                    hasSplit = true;
                }
            }
        }
        return hasSplit;
    }

    private static boolean isFew(Type aggregate) {
        return aggregate.count() <= MAX_MEMBERS;
    }

    private Node loadMembers(Node load) {
        Type type = load.type();
        Node whole = builder.function().undef(type);
        for (int i = 0; i < type.count(); i++) {
            Node member = builder.withDetail(Op.LOAD, type.member(i), part(load, type, i), address(load, type, i));
            whole = builder.withDetail(Op.INSERTVALUE, type, new Detail.Indices(new int[] {i}), whole, member);
        }
        return whole;
    }

    private void storeMembers(Node store) {
        Type type = store.arg(1).type();
        for (int i = 0; i < type.count(); i++) {
            Node member = builder.withDetail(
                    Op.EXTRACTVALUE, type.member(i), new Detail.Indices(new int[] {i}), store.arg(1));
            builder.withDetail(Op.STORE, Type.VOID, part(store, type, i), address(store, type, i), member);
        }
    }

    private static Access part(Node access, Type type, int index) {
        return access.access()
                .part(type.offsetOf(index), (int) type.member(index).storeSize());
    }

    private Node address(Node access, Type type, int index) {
        return Transfers.at(builder, access.arg(0), (int) type.offsetOf(index));
    }

    /** Copies are cut where the fields of their two ends are. */
    private boolean expandTransfers(List<StackSlot> slots) {
        Map<Node, List<End>> transfers = new LinkedHashMap<>();
        for (StackSlot slot : slots) {
            NavigableMap<Long, Type> fields = new TreeMap<>();
            slot.accesses().forEach(use -> suggest(fields, use.offset(), use.type()));
            for (StackSlot.Use use : slot.transfers()) {
                if (use.node().arg(2).immediate() <= RegisterArray.MAX_BYTES) {
                    transfers
                            .computeIfAbsent(use.node(), _ -> new ArrayList<>())
                            .add(new End(fields, use.offset()));
                }
            }
        }
        for (int sweep = 0; sweep < MAX_SWEEPS; sweep++) {
            transfers.forEach((transfer, ends) -> {
                NavigableMap<Long, Type> fields = fieldsOf(transfer, ends);
                for (End end : ends) {
                    fields.forEach((offset, type) -> suggest(end.fields, end.offset + offset, type));
                }
            });
        }
        transfers.forEach((transfer, ends) -> Transfers.expand(transfer, builder, fieldsOf(transfer, ends)));
        return !transfers.isEmpty();
    }

    /** By their offsets from the start of the copy. */
    private static NavigableMap<Long, Type> fieldsOf(Node transfer, List<End> ends) {
        NavigableMap<Long, Type> fields = new TreeMap<>();
        for (End end : ends) {
            end.fields
                    .subMap(end.offset, end.offset + transfer.arg(2).immediate())
                    .forEach((offset, type) -> suggest(fields, offset - end.offset, type));
        }
        return fields;
    }

    /** Only a type that has no spare bits can copy memory. */
    private static void suggest(Map<Long, Type> fields, long offset, Type type) {
        boolean isWhole = !type.isAggregate()
                && type.scalar().bits() % 8 == 0
                && type.scalar().bits() <= 64
                && !(type.isVector() && type.scalar().isPointer());
        if (isWhole && (type.isPointer() || !fields.containsKey(offset))) {
            fields.put(offset, type);
        }
    }

    /** Gives each run of overlapping accesses its own slot. */
    private boolean splitSlots(List<StackSlot> slots) {
        boolean hasSplit = false;
        for (StackSlot slot : slots) {
            List<List<StackSlot.Use>> runs = runs(slot);
            if (runs.size() > 1 && slot.transfers().isEmpty()) {
                runs.forEach(run -> moveToNewSlot(slot, run));
                slot.remove();
                hasSplit = true;
            }
        }
        return hasSplit;
    }

    private static List<List<StackSlot.Use>> runs(StackSlot slot) {
        List<List<StackSlot.Use>> runs = new ArrayList<>();
        long end = 0;
        for (StackSlot.Use use : slot.accesses()) {
            if (runs.isEmpty() || use.offset() >= end) {
                runs.add(new ArrayList<>());
            }
            runs.getLast().add(use);
            end = Math.max(end, use.offset() + use.bytes());
        }
        return runs;
    }

    private void moveToNewSlot(StackSlot old, List<StackSlot.Use> run) {
        long start = run.getFirst().offset();
        long size = 0;
        for (StackSlot.Use use : run) {
            size = Math.max(size, use.offset() + use.bytes() - start);
        }
        builder.before(old.alloca());
        Node slot = builder.add(Op.ALLOCA, StackSlot.POINTER, old.alloca().immediate(), builder.i32(size));
        for (StackSlot.Use use : run) {
            long offset = use.offset() - start;
            builder.before(use.node());
            use.node().setArg(0, Transfers.at(builder, slot, (int) offset));
            use.node()
                    .setDetail(Access.plain(AddressSpace.PRIVATE, 0, (int) slot.immediate())
                            .part(offset, use.bytes()));
        }
    }
}
