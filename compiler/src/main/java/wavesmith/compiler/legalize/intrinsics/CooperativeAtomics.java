package wavesmith.compiler.legalize.intrinsics;

import wavesmith.compiler.ir.Access;
import wavesmith.compiler.ir.AddressSpace;
import wavesmith.compiler.ir.Type;
import wavesmith.compiler.legalize.operations.Memory;
import wavesmith.compiler.legalize.operations.SizedBuilder;
import wavesmith.isa.Feature;

/** The atomic loads and stores of gfx125x in which neighbouring lanes together cover 128 bytes. Each is one ordinary instruction. */
final class CooperativeAtomics {
    private final SizedBuilder code;
    private final Memory memory;

    CooperativeAtomics(SizedBuilder code, Memory memory) {
        this.code = code;
        this.memory = memory;
    }

    boolean lower(IntrinsicCall call) {
        switch (call.name()) {
            case "amdgcn.cooperative.atomic.load.32x4B" -> load(call, "w:p#m");
            case "amdgcn.cooperative.atomic.load.16x8B" -> load(call, "d:p#m");
            case "amdgcn.cooperative.atomic.load.8x16B" -> load(call, "q:p#m");
            case "amdgcn.cooperative.atomic.store.32x4B" -> store(call, ":pw#m");
            case "amdgcn.cooperative.atomic.store.16x8B" -> store(call, ":pd#m");
            case "amdgcn.cooperative.atomic.store.8x16B" -> store(call, ":pq#m");
            default -> {
                return false;
            }
        }
        return true;
    }

    private void load(IntrinsicCall call, String shape) {
        call.expect(shape);
        call.give(memory.loadInOrder(place(call, call.type(), false), call.type()));
    }

    private void store(IntrinsicCall call, String shape) {
        call.expect(shape);
        memory.storeInOrder(place(call, call.type(1), true), call.value(1));
    }

    private Memory.Place place(IntrinsicCall call, Type type, boolean writes) {
        if (!code.target().has(Feature.CLUSTERS)) {
            throw call.absent();
        }
        int space = call.type(0).addressSpace();
        if (space != AddressSpace.FLAT && space != AddressSpace.GLOBAL) {
            throw call.refusal("needs a flat or global pointer");
        }
        String name = call.text(call.count() - 1);
        // Only from the device's cache outwards are the 128 bytes kept together.
        Access.Scope scope = Access.Scope.named(name, code.target(), code.location()) == Access.Scope.SYSTEM
                ? Access.Scope.SYSTEM
                : Access.Scope.AGENT;
        int bytes = (int) type.storeSize();
        Access access = new Access(
                space, bytes, bytes, ordering(call, writes), scope, Access.propertiesOfScope(name), Access.ANY_OBJECT);
        return memory.place(call.argument(0), access, writes);
    }

    /** The numbers are those of C's {@code memory_order}. One that makes no sense for the access counts as the nearest that does. */
    private static Access.Ordering ordering(IntrinsicCall call, boolean writes) {
        long number = call.immediate(call.count() - 2);
        if (number == 0 || number == 5) {
            return number == 0 ? Access.Ordering.MONOTONIC : Access.Ordering.SEQ_CST;
        }
        return writes ? Access.Ordering.RELEASE : Access.Ordering.ACQUIRE;
    }
}
