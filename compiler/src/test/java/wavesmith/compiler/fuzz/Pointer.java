package wavesmith.compiler.fuzz;

import wavesmith.compiler.ir.AddressSpace;
import wavesmith.compiler.ir.Type;

/** A pointer in the text of a module. It prints with its type. */
record Pointer(int space, String name) {
    static Pointer global(String name) {
        return new Pointer(AddressSpace.GLOBAL, name);
    }

    Pointer plus(Draft draft, int bytes) {
        return plus(draft, "inbounds ", "i8", "i32 " + bytes);
    }

    Pointer plus(Draft draft, String flags, String element, String index) {
        return new Pointer(space, draft.value("getelementptr " + flags + element + ", " + this + ", " + index));
    }

    Pointer row(Draft draft, int bytes, String index) {
        return plus(draft, "", "[" + bytes + " x i8]", "i32 " + index);
    }

    Pointer flat(Draft draft) {
        return space == AddressSpace.FLAT
                ? this
                : new Pointer(AddressSpace.FLAT, draft.value("addrspacecast " + this + " to ptr"));
    }

    String aligned(int alignment) {
        return this + ", align " + alignment;
    }

    /** As an argument of a call. */
    String promising(int alignment) {
        return type() + " align " + alignment + " " + name;
    }

    String type() {
        return Type.pointer(space).toString();
    }

    @Override
    public String toString() {
        return type() + " " + name;
    }
}
