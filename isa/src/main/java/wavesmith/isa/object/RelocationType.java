package wavesmith.isa.object;

/** The ways in which an address is patched into an object, with their {@code R_AMDGPU_*} numbers. */
public enum RelocationType {
    ABS32_LO(1, 4, "@abs32@lo"),
    ABS32_HI(2, 4, "@abs32@hi"),
    ABS64(3, 8, ""),
    REL32(4, 4, "@rel32"),
    REL64(5, 8, "@rel64"),
    ABS32(6, 4, ""),
    GOTPCREL(7, 4, "@gotpcrel"),
    GOTPCREL32_LO(8, 4, "@gotpcrel32@lo"),
    GOTPCREL32_HI(9, 4, "@gotpcrel32@hi"),
    REL32_LO(10, 4, "@rel32@lo"),
    REL32_HI(11, 4, "@rel32@hi"),
    RELATIVE64(13, 8, "");

    private final int number;
    private final int size;
    private final String suffix;

    RelocationType(int number, int size, String suffix) {
        this.number = number;
        this.size = size;
        this.suffix = suffix;
    }

    static RelocationType numbered(int number) {
        for (RelocationType type : values()) {
            if (type.number == number) {
                return type;
            }
        }
        throw new ObjectFormatException("relocation type " + number + " is not supported");
    }

    int number() {
        return number;
    }

    /** The number of bytes patched. */
    public int size() {
        return size;
    }

    /** What follows the symbol's name in assembly text. */
    public String suffix() {
        return suffix;
    }

    /** Whether the value is a distance from the patched place, and so the same wherever the object is loaded. */
    public boolean isPlaceRelative() {
        return switch (this) {
            case REL32, REL64, REL32_LO, REL32_HI, GOTPCREL, GOTPCREL32_LO, GOTPCREL32_HI -> true;
            case ABS32_LO, ABS32_HI, ABS64, ABS32, RELATIVE64 -> false;
        };
    }

    /** Whether it leads to the symbol's slot in the global offset table rather than to the symbol. */
    public boolean usesOffsetTable() {
        return this == GOTPCREL || this == GOTPCREL32_LO || this == GOTPCREL32_HI;
    }

    /** Writes at {@code bytes[at]}, whose address is {@code place}, this type's view of the address {@code target}. */
    void patch(byte[] bytes, int at, long place, long target) {
        long value = isPlaceRelative() ? target - place : target;
        if (this == ABS32_HI || this == REL32_HI || this == GOTPCREL32_HI) {
            value >>= 32;
        }
        for (int i = 0; i < size; i++) {
            bytes[at + i] = (byte) (value >> (8 * i));
        }
    }
}
