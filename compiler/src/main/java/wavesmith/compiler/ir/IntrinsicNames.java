package wavesmith.compiler.ir;

/** Takes apart the names of LLVM's intrinsics. */
final class IntrinsicNames {
    private static final int START = "llvm.".length();

    private IntrinsicNames() {}

    /**
     * The name without "llvm." and without its suffix. LLVM itself ends a name with types, and then all that comes before
     * them counts, so that an intrinsic of a later version is not taken for a known one. Other producers write anything
     * there, as in llvm.exp2.float.
     */
    static String withoutSuffix(String name) {
        int end = name.length();
        for (int dot = name.lastIndexOf('.'); dot >= START && isType(name, dot + 1, end); ) {
            end = dot;
            dot = name.lastIndexOf('.', end - 1);
        }
        return name.substring(START, end < name.length() ? beforeSpelledTypes(name, end) : endOfKnownName(name));
    }

    /** For llvm.ldexp.float.i32. Many names end in such words themselves, so what is left must be known. */
    private static int beforeSpelledTypes(String name, int limit) {
        int end = limit;
        for (int dot = name.lastIndexOf('.', end - 1); dot >= START; dot = name.lastIndexOf('.', end - 1)) {
            if (!isSpelledType(name.substring(dot + 1, end)) && !isType(name, dot + 1, end)) {
                break;
            }
            end = dot;
            if (IntrinsicTable.contains(name.substring(0, end))) {
                return end;
            }
        }
        return limit;
    }

    private static boolean isSpelledType(String word) {
        return switch (word) {
            case "half", "bfloat", "float", "double", "fp128", "ptr" -> true;
            default -> false;
        };
    }

    private static int endOfKnownName(String name) {
        for (int end = name.length(); end > START; end = name.lastIndexOf('.', end - 1)) {
            if (IntrinsicTable.contains(name.substring(0, end))) {
                return end;
            }
        }
        return name.length();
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
