package wavesmith.isa.object;

/** How assembly text spells the name of a symbol. */
public final class SymbolNames {
    private SymbolNames() {}

    /** The name itself, or in quotes if it would otherwise be read as something else, such as a register. */
    public static String quote(String name) {
        if (isIdentifier(name) && !mayBeReserved(name)) {
            return name;
        }
        return '"' + name.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n") + '"';
    }

    private static boolean isIdentifier(String name) {
        return name.matches("\\.?[A-Za-z_][\\w.$]*");
    }

    private static boolean mayBeReserved(String name) {
        return name.matches("(v|s|a|acc|ttmp)(\\d+(\\.[lh])?)?|(vcc|exec|flat_scratch|xnack_mask|tba|tma)(_lo|_hi|z)?"
                + "|m0|scc|null|off|abs|neg|sext|lit|lit64|lds_direct|(src_|shared_|private_|pops_).*");
    }
}
