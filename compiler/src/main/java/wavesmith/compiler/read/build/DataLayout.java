package wavesmith.compiler.read.build;

import wavesmith.compiler.ir.AddressSpace;
import wavesmith.compiler.ir.Refusal;
import wavesmith.compiler.ir.Type;

/** Checks a module's data layout against AMDGPU's, in which {@link Type} lays everything out. */
public final class DataLayout {
    private DataLayout() {}

    /** Gives the address space of allocas. What the layout leaves unsaid is as AMDGPU has it. */
    public static int check(String layout, int location) {
        int allocaSpace = AddressSpace.FLAT;
        for (String entry : layout.isEmpty() ? new String[0] : layout.split("-", -1)) {
            String[] fields = entry.split(":", -1);
            if (fields[0].isEmpty() || !agrees(fields)) {
                throw new Refusal(
                        location,
                        "the entry \"" + entry + "\" of the data layout is not that of AMD GPUs",
                        "run the front end for amdgcn-amd-amdhsa");
            }
            allocaSpace = entry.charAt(0) == 'A' ? number(entry, 1) : allocaSpace;
        }
        return allocaSpace;
    }

    private static boolean agrees(String[] fields) {
        int number = number(fields[0], 1);
        int first = fields.length > 1 ? number(fields[1], 0) : 0;
        return switch (fields[0].charAt(0)) {
            // Little endian, mangling, native widths, non-integral spaces, and how the stack and functions are aligned.
            case 'e', 'm', 'n', 'S', 'F' -> true;
            // Where new globals go: each of the module's own names its space.
            case 'G' -> true;
            case 'A' -> number == AddressSpace.FLAT || number == AddressSpace.PRIVATE;
            case 'P' -> number == AddressSpace.FLAT;
            case 'p' ->
                number >= 0 && first == Type.pointer(number).bits() && isAligned(Type.pointer(number), fields, 2);
            case 'i' -> number > 0 && isAligned(Type.integer(number), fields, 1);
            case 'f', 'v' -> number > 0 && isAligned(Type.vector(Type.I1, number), fields, 1);
            case 'a' -> first == 0 || first == 8;
            default -> false;
        };
    }

    private static boolean isAligned(Type type, String[] fields, int index) {
        return index < fields.length && number(fields[index], 0) == 8 * type.alignment();
    }

    /** 0 if there are no digits, and -1 if there is anything else. */
    private static int number(String text, int start) {
        int value = 0;
        for (int i = start; i < text.length(); i++) {
            int digit = Character.digit(text.charAt(i), 10);
            if (digit < 0 || value > Types.MAX_ADDRESS_SPACE) {
                return -1;
            }
            value = 10 * value + digit;
        }
        return value;
    }
}
