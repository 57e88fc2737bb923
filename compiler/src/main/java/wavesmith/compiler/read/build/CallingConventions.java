package wavesmith.compiler.read.build;

import wavesmith.compiler.ir.Refusal;

/** Tells kernels from callable functions, and refuses the calling conventions of shaders and other processors. */
public final class CallingConventions {
    private CallingConventions() {}

    /** For a convention by its number in LLVM. */
    public static boolean isKernel(long number, int location) {
        return switch ((int) number) {
            case 0, 8, 9, 75 -> false;
            case 76, 91 -> true;
            case 87, 88, 89, 90, 93, 95, 96, 100, 104, 105, 124 -> throw forShaders("number " + number, location);
            default -> throw unsupported("number " + number, location);
        };
    }

    public static boolean looksLikeOne(String word) {
        return word.startsWith("amdgpu_") || word.startsWith("ptx_") || word.endsWith("cc") || word.endsWith("_pcs");
    }

    public static Refusal unsupported(String name, int location) {
        return name.startsWith("amdgpu_")
                ? forShaders(name, location)
                : new Refusal(location, "the calling convention " + name + " is not supported on AMD GPUs");
    }

    private static Refusal forShaders(String name, int location) {
        return new Refusal(
                location, "the calling convention " + name + " is for graphics shaders, which are out of scope");
    }
}
