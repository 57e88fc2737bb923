package wavesmith.isa.object;

import java.util.Collection;
import java.util.regex.Pattern;
import wavesmith.isa.file.Printable;

/**
 * How assembly text spells the name of a symbol. What LLVM's assembler cannot take as a name gets an octal escape. Ours
 * decodes that; LLVM's leaves it in the name.
 */
public final class SymbolNames {
    /** Starts the names that an assembler keeps out of the symbol table. */
    public static final String TEMPORARY_PREFIX = ".L";

    private static final String OCTAL = "\\%03o";
    private static final Pattern IDENTIFIER = Pattern.compile("\\.?[A-Za-z_][\\w.$]*");
    private static final Pattern OPERAND =
            Pattern.compile("(v|s|a|acc|ttmp)(\\d+(\\.[lh])?)?|(vcc|exec|flat_scratch|xnack_mask|tba|tma)(_lo|_hi|z)?"
                    + "|m0|scc|null|off|abs|neg|sext|lit|lit64|lds_direct|(src_|shared_|private_|pops_).*");

    /** Even in quotes, these are the location, sections, conditionals or the assembler's own symbols. */
    private static final Pattern TAKEN =
            Pattern.compile("(?s)\\.(|text|bss|note|(ro)?data(\\.rel\\.ro)?|(init|fini)_array.*|debug_.*|amdgcn\\..*"
                    + "|(?i:if(n?(def|c|b|es?)|eqs?|[gl][et]|notdef)?|else(if)?|endif))|UC_VERSION_\\w+");

    private SymbolNames() {}

    /** The name itself, or in quotes if it would otherwise be read as something else, such as a register. */
    public static String quote(String name) {
        if (TAKEN.matcher(name).matches()) {
            return disguise(name);
        }
        return IDENTIFIER.matcher(name).matches() && !OPERAND.matcher(name).matches() ? name : '"' + escape(name) + '"';
    }

    /** For a symbol that other objects can see, and that therefore must not look temporary. */
    public static String quoteGlobal(String name) {
        return name.startsWith(TEMPORARY_PREFIX) ? disguise(name) : quote(name);
    }

    /** A start for labels that none of these names has. */
    public static String unusedPrefix(String wanted, Collection<String> names) {
        StringBuilder prefix = new StringBuilder(wanted);
        for (String name : names) {
            if (name.startsWith(prefix.toString())) {
                prefix.append(name.startsWith("_", prefix.length()) ? 'x' : '_');
            }
        }
        return prefix.toString();
    }

    private static String disguise(String name) {
        return '"' + Printable.bytes(name.charAt(0), OCTAL) + escape(name.substring(1)) + '"';
    }

    /** A linker would take what follows an at sign for a version. */
    private static String escape(String text) {
        return Printable.escaped(
                text, "\"\\@", c -> c == '"' || c == '\\' ? "\\" + (char) c : Printable.bytes(c, OCTAL));
    }
}
