package wavesmith.compiler.ir;

/** The numbers that LLVM IR gives to the GPU's kinds of memory. */
public final class AddressSpace {
    public static final int FLAT = 0;
    public static final int GLOBAL = 1;
    public static final int REGION = 2;
    public static final int LDS = 3;
    public static final int CONSTANT = 4;
    public static final int PRIVATE = 5;
    public static final int CONSTANT_32 = 6;
    public static final int BUFFER_FAT_POINTER = 7;
    public static final int BUFFER_RESOURCE = 8;
    public static final int BUFFER_STRIDED_POINTER = 9;

    private AddressSpace() {}

    public static int pointerBits(int space) {
        return switch (space) {
            case REGION, LDS, PRIVATE, CONSTANT_32 -> 32;
            case BUFFER_FAT_POINTER -> 160;
            case BUFFER_RESOURCE -> 128;
            case BUFFER_STRIDED_POINTER -> 192;
            default -> 64;
        };
    }

    /** The width of the offsets that are added to a pointer. */
    public static int indexBits(int space) {
        return switch (space) {
            case BUFFER_FAT_POINTER, BUFFER_STRIDED_POINTER -> 32;
            default -> Math.min(64, pointerBits(space));
        };
    }

    /** Whether addresses in the space are the same numbers as flat ones. */
    public static boolean isFlatAddressed(int space) {
        return space == FLAT || space == GLOBAL || space == CONSTANT;
    }

    /** Whether pointers into the two spaces can reach the same byte. */
    public static boolean overlap(int a, int b) {
        if (a == b) {
            return true;
        }
        if (a == REGION || b == REGION) {
            return false;
        }
        return a == FLAT || b == FLAT || (a != LDS && b != LDS && a != PRIVATE && b != PRIVATE);
    }
}
