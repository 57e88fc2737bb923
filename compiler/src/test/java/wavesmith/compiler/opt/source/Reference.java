package wavesmith.compiler.opt.source;

/** Two spellings of one module, of which the first is simplified and the second is not. */
final class Reference {
    private Reference() {}

    /** Gives each function a scalar in a stack slot, as a front end would. */
    static String unoptimised(String ir) {
        return ir.replaceAll(
                "(?m)^define .*\\{\n(\\w+:\n)?",
                "$0  %raw = alloca i32, addrspace(5)\n  store i32 0, ptr addrspace(5) %raw\n");
    }

    /** Makes every access volatile, which no pass may then promote, move or drop. */
    static String literal(String ir) {
        return ir.replaceAll("(= load| store) (?!volatile|atomic)", "$1 volatile ");
    }
}
