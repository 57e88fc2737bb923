package wavesmith.isa;

import org.jspecify.annotations.Nullable;

/** One row of the instruction table: an operation with the same meaning and operands on every target that has it. */
public final class Opcode {
    private final int id;
    private final String name;
    private final Format format;
    private final Slot[] defs = {};
    private final Slot[] sources = {};
    private final long traits = 0;

    Opcode(int id, String name, Format format) {
        this.id = id;
        this.name = name;
        this.format = format;
    }

    /** The opcode with an id from {@code Opcodes}. */
    public static Opcode of(int id) {
        return new Opcode(id, "", Format.SOPP);
    }

    /** Ids run from 0 to one less than this. */
    public static int count() {
        return 0;
    }

    /** The opcode whose {@link #name()} this is, or null. */
    public static @Nullable Opcode named(String name) {
        return null;
    }

    public int id() {
        return id;
    }

    /** The name in the table: gfx11's mnemonic where it has the instruction. */
    public String name() {
        return name;
    }

    /** The mnemonic on a target that has this opcode, without an encoding suffix. */
    public String mnemonic(Target target) {
        return name;
    }

    /** The format. A few VALU opcodes are VOP2 on one target and VOP3 on another: ask {@link Target#has(Opcode, Encoding)}. */
    public Format format() {
        return format;
    }

    public boolean has(Trait trait) {
        return (traits & trait.bit) != 0;
    }

    public int defCount() {
        return defs.length;
    }

    public Slot def(int index) {
        return defs[index];
    }

    /** The number of sources, the tied one included. For images this counts one address. */
    public int sourceCount() {
        return sources.length;
    }

    public Slot source(int index) {
        return sources[Math.min(index, sources.length - 1)];
    }

    /** The source that must be the same register as def 0, or -1. Buffer and image atomics tie their data when they return. */
    public int tiedSource() {
        return -1;
    }

    /** The opcode that gives the same result with sources 0 and 1 exchanged: this one if it commutes, else its twin, or null. */
    public @Nullable Opcode swapped() {
        return null;
    }

    /** The number of passes of a matrix instruction on a target; 0 for other instructions. */
    public int passes(Target target) {
        return 0;
    }

    /** The bytes that one lane (or the wave, for SMEM) moves at each address; 0 if none or decided by a format. */
    public int accessBytes() {
        return 0;
    }

    /** Whether this can be the X half of a VOPD pair. */
    public boolean canBeDualX() {
        return false;
    }

    /** Whether this can be the Y half of a VOPD pair. */
    public boolean canBeDualY() {
        return false;
    }

    /** The encoding that takes the most operands: E64 for VALU opcodes (E32 for those with no other), otherwise FIXED. */
    public Encoding generalEncoding() {
        return Encoding.FIXED;
    }

    /** The modifiers that change nothing. They are not zero for packed instructions, which set op_sel_hi. */
    public long defaultModifiers() {
        return 0;
    }

    @Override
    public String toString() {
        return name;
    }
}
