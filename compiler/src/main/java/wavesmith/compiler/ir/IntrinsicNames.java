package wavesmith.compiler.ir;

/** Takes apart the names of LLVM's intrinsics. */
final class IntrinsicNames {
    private IntrinsicNames() {}

    /** The name without "llvm." and without the types at its end. */
    static String withoutTypes(String name) {
        int start = "llvm.".length();
        int end = name.length();
        for (int dot = name.lastIndexOf('.'); dot >= start; dot = name.lastIndexOf('.', end - 1)) {
            if (!isType(name, dot + 1, end)) {
                break;
            }
            end = dot;
        }
        return name.substring(start, end);
    }

    private static boolean isType(String name, int start, int end) {
        int at = name.startsWith("v", start) ? skipDigits(name, start + 1, end) : start;
        if (name.startsWith("sl_", at)) {
            return true;
        }
        if (name.startsWith("bf16", at)) {
            return at + 4 == end;
        }
        if (at + 1 >= end || "ifp".indexOf(name.charAt(at)) < 0) {
            return false;
        }
        int digitsEnd = skipDigits(name, at + 1, end);
        // A typed pointer's pointee follows its address space.
        return digitsEnd == end || (name.charAt(at) == 'p' && digitsEnd > at + 1);
    }

    private static int skipDigits(String name, int start, int end) {
        int at = start;
        while (at < end && name.charAt(at) >= '0' && name.charAt(at) <= '9') {
            at++;
        }
        return at;
    }
}
