package wavesmith.compiler.legalize;

import java.util.function.Supplier;
import wavesmith.compiler.ir.Access;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Type;

/** Lowers the intrinsics that load or store only some elements of a vector, with a branch around each. */
final class MaskedAccesses {
    private final SizedBuilder code;
    private final Values values;
    private final Memory memory;

    MaskedAccesses(SizedBuilder code, Values values, Memory memory) {
        this.code = code;
        this.values = values;
        this.memory = memory;
    }

    /** Older IR has the alignment as an operand before the mask; it is only a promise, and is passed over. */
    void lower(IntrinsicCall call, boolean isStore) {
        String alignment = call.count() == 4 ? "#" : "";
        int pointer = isStore ? 1 : 0;
        Type type = isStore && call.count() > 0 ? call.type(0) : call.type();
        call.expect(isStore ? ":T*" + alignment + "B" : "T:*" + alignment + "*T");
        int mask = call.count() - (isStore ? 1 : 2);
        Type pointers = call.type(pointer);
        if (!type.isVector()
                || !pointers.scalar().isPointer()
                || !call.type(mask).equals(type.withScalar(Type.I1))
                || (pointers.isVector() && pointers.lanes() != type.lanes())) {
            throw call.malformed();
        }
        if (type.scalar().bits() % 8 != 0 || type.scalar().bits() > 64) {
            throw call.refusal("needs elements of 1 to 8 whole bytes");
        }
        int bytes = type.scalar().bits() / 8;
        Access access = Access.plain(pointers.addressSpace(), bytes, call.alignment(pointer));
        Node[] addresses = values.elements(call.value(pointer));
        Node[] conditions = values.elements(call.value(mask));
        Node[] elements = values.elements(call.value(isStore ? 0 : mask + 1)).clone();
        for (int i = 0; i < elements.length; i++) {
            Memory.Place start = memory.place(addresses[pointers.isVector() ? i : 0], access, isStore);
            Memory.Place place = memory.part(start, pointers.isVector() ? 0 : (long) i * bytes, bytes);
            Node element = elements[i];
            Supplier<Node> taken = () -> isStore ? store(place, element) : memory.loadBytes(place);
            elements[i] = code.choose(conditions[i], taken, () -> isStore ? code.none() : element);
        }
        if (!isStore) {
            call.give(values.fromElements(type, elements));
        }
    }

    private Node store(Memory.Place place, Node element) {
        memory.storeBytes(place, element);
        return code.none();
    }
}
