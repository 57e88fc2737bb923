package wavesmith.compiler.read.build;

import java.util.List;
import java.util.Map;
import wavesmith.compiler.ir.Attributes;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Refusal;

/** Takes apart the attributes that say what a function does with denormals: LLVM 23's one, and the two that it replaces. */
public final class DenormalModes {
    /** By their numbers in bitcode. */
    private static final List<String> NAMES = List.of("ieee", "preservesign", "positivezero", "dynamic");

    private static final List<String> OLD_NAMES = List.of("ieee", "preserve-sign", "positive-zero", "dynamic");
    private static final int PRESERVE_SIGN = 1;
    private static final int POSITIVE_ZERO = 2;
    private static final int DYNAMIC = 3;
    private static final String SINGLE = "float:";

    private final Function function;
    private int kept = 0xf;
    private int open;

    private DenormalModes(Function function) {
        this.function = function;
    }

    /** Bitcode has two bits each for results and inputs, first of all formats and then of float. */
    public static String spell(long bits) {
        return pair(bits) + ", " + SINGLE + pair(bits >>> 4);
    }

    private static String pair(long bits) {
        return NAMES.get((int) bits & 3) + "|" + NAMES.get((int) bits >>> 2 & 3);
    }

    static Attributes.FloatMode of(Function function, Map<String, String> all, boolean ieee, boolean dx10Clamp) {
        DenormalModes modes = new DenormalModes(function);
        modes.setOld("denormal-fp-math", all, false);
        modes.setOld("denormal-fp-math-f32", all, true);
        String environment = all.get(Vocabulary.DENORMAL_ENVIRONMENT);
        for (String part : environment == null
                ? new String[0]
                : environment.replace(" ", "").split(",", -1)) {
            boolean isSingle = part.startsWith(SINGLE);
            String pair = isSingle ? part.substring(SINGLE.length()) : part;
            modes.set(Vocabulary.DENORMAL_ENVIRONMENT, NAMES, pair.replace('|', ','), isSingle);
        }
        return new Attributes.FloatMode(modes.kept & 3, modes.kept >>> 2, ieee, dx10Clamp, modes.open);
    }

    private void setOld(String attribute, Map<String, String> all, boolean isSingle) {
        String value = all.get(attribute);
        if (value != null) {
            set(attribute, OLD_NAMES, value, isSingle);
        }
    }

    /** The mode for results comes first, and then that for inputs if it differs. */
    private void set(String attribute, List<String> names, String pair, boolean isSingle) {
        int comma = pair.indexOf(',');
        String first = comma < 0 ? pair : pair.substring(0, comma);
        int results = mode(attribute, names, first);
        int inputs = mode(attribute, names, comma + 1 == pair.length() ? first : pair.substring(comma + 1));
        if (inputs == POSITIVE_ZERO) { // Results need not be flushed, but inputs must.
            throw new Refusal(
                    function.location(),
                    describe(attribute) + " asks for " + names.get(inputs)
                            + ", but AMD GPUs keep the sign of a denormal that they flush",
                    "use " + names.get(PRESERVE_SIGN));
        }
        int formats = isSingle ? 0b0011 : 0b1111;
        kept = (kept & ~formats) | (formats & bits(results != PRESERVE_SIGN, inputs != PRESERVE_SIGN));
        open = (open & ~formats) | (formats & bits(results == DYNAMIC, inputs == DYNAMIC));
    }

    private static int bits(boolean results, boolean inputs) {
        return (results ? 0b1010 : 0) | (inputs ? 0b0101 : 0);
    }

    private int mode(String attribute, List<String> names, String name) {
        int mode = name.isEmpty() ? 0 : names.indexOf(name);
        if (mode < 0) {
            throw new Refusal(
                    function.location(),
                    describe(attribute) + " must be " + String.join(", ", names.subList(0, DYNAMIC))
                            + " or dynamic, but is \"" + name + "\"");
        }
        return mode;
    }

    private String describe(String attribute) {
        String quote = attribute.equals(Vocabulary.DENORMAL_ENVIRONMENT) ? "" : "\"";
        return "the attribute " + quote + attribute + quote + " of " + function;
    }
}
