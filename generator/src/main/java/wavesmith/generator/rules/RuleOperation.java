package wavesmith.generator.rules;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * An operation of the IR or a machine opcode, as rules know it.
 *
 * @param constant the name of its constant in {@code Op} or {@code Opcodes}
 * @param signature a letter for the result and one for each argument, or empty if these are not fixed
 */
public record RuleOperation(String constant, boolean isMachine, String signature, boolean commutes) {
    private static final Pattern ENUM_CONSTANT =
            Pattern.compile("^ {4}([A-Z][A-Z0-9_]*)(?:\\(\"(\\w+)(~?)\"\\))?[,;]$", Pattern.MULTILINE);
    private static final Pattern MNEMONIC = Pattern.compile("(v|s|ds|global|flat|scratch|t?buffer|image)_\\w+");

    /** The operations by their names in rules. They come from the source, since the compiler is not yet built. */
    static Map<String, RuleOperation> readAll(Path opSource) throws IOException {
        Map<String, RuleOperation> all = new TreeMap<>();
        Matcher matcher = ENUM_CONSTANT.matcher(Files.readString(opSource));
        while (matcher.find()) {
            String signature = matcher.group(2) == null ? "" : matcher.group(2);
            RuleOperation operation =
                    new RuleOperation(matcher.group(1), false, signature, "~".equals(matcher.group(3)));
            all.put(matcher.group(1).toLowerCase(Locale.ROOT), operation);
        }
        return all;
    }

    static RuleOperation machine(String mnemonic) {
        if (!MNEMONIC.matcher(mnemonic).matches()) {
            throw new IllegalArgumentException("unknown operation '" + mnemonic + "'");
        }
        return new RuleOperation(mnemonic.toUpperCase(Locale.ROOT), true, "", false);
    }

    /** Whether this is a source operation, which takes any type, vectors too. */
    public boolean isGeneric() {
        return !signature.isEmpty() && Character.isUpperCase(signature.charAt(0));
    }

    /** The constant as Java. */
    String java() {
        return (isMachine ? "Opcodes." : "Op.") + constant;
    }

    /** Java for the type that a constant has as an argument. */
    String argumentType(int index) {
        if (isMachine) {
            return "sourceTypeOf(" + java() + ", " + index + ")";
        }
        return switch (signature.isEmpty() ? 'w' : signature.charAt(index + 1)) {
            case 'b' -> "Type.I1";
            case 'w' -> "Type.I32";
            default -> "Type.I64";
        };
    }
}
