package wavesmith.compiler.object.code;

import wavesmith.isa.Instruction;

/** The compiler's bits in {@link Instruction#marks}. */
public final class Marks {
    /** Written by the user: never changed, moved or dropped, though waits and hazard cures go around it. */
    public static final int INLINE_ASSEMBLY = 1;

    /** The literal is a {@link SymbolReference}, and the tag is its index in the function. */
    public static final int SYMBOLIC = 1 << 1;

    /** A wait that the memory model asks for. The tag is a set of {@link Accesses}. */
    public static final int SOFT_WAIT = 1 << 2;

    /** A branch whose tag is the id of the block that it goes to. */
    public static final int BLOCK_TARGET = 1 << 3;

    /** A scalar load from memory that the function may store to later, so that stores wait until it is done. */
    public static final int OVERWRITTEN_LATER = 1 << 4;

    /**
     * A copy to LDS or an LDS access, whose tag is the set of the kinds of copies that it may be or meet. One without this mark
     * may be or meet any.
     */
    public static final int COPY_KINDS = 1 << 5;

    /** A flat access whose address is known to be global, so that it counts in order. */
    public static final int NEVER_LDS = 1 << 6;

    /** A volatile or atomic access, which a page fault of an earlier one must not repeat. */
    public static final int HAPPENS_ONCE = 1 << 7;

    public static final int MAX_COPY_KINDS = 8;

    private Marks() {}

    public static boolean has(Instruction instruction, int marks) {
        return (instruction.marks & marks) != 0;
    }
}
