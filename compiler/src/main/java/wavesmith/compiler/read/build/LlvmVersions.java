package wavesmith.compiler.read.build;

import java.nio.charset.StandardCharsets;
import java.util.regex.Pattern;
import wavesmith.compiler.ir.Refusal;

/** Tells IR that cannot be read because a newer LLVM wrote it from IR that is malformed. */
public final class LlvmVersions {
    static final int NEWEST = 23;

    /** The note for a word that is not known, in a text that may not say what wrote it. */
    public static final String MAY_BE_NEWER = "if it is not misspelt, it may come from an LLVM newer than " + NEWEST
            + ", the newest that this compiler reads";

    /** How a message on bitcode starts, unless a newer LLVM explains it. */
    public static final String MALFORMED = "the bitcode is malformed: ";

    private LlvmVersions() {}

    /** Only clang signs its text, in llvm.ident. A linked module has the signatures of all its parts. */
    public static Refusal explainText(byte[] text, Refusal refusal) {
        return explain("!\"[^\"\\n]{0,40}clang version ", new String(text, StandardCharsets.ISO_8859_1), refusal);
    }

    /** Bitcode starts with the name of what wrote it. */
    public static Refusal explainBitcode(String producer, Refusal refusal) {
        return explain("^LLVM", producer, refusal);
    }

    private static Refusal explain(String beforeVersion, String text, Refusal refusal) {
        int version = Pattern.compile(beforeVersion + "(\\d{1,4})\\.")
                .matcher(text)
                .results()
                .mapToInt(match -> Integer.parseInt(match.group(1)))
                .max()
                .orElse(0);
        if (version <= NEWEST) {
            return refusal;
        }
        return new Refusal(
                refusal.location(),
                "this IR comes from LLVM " + version + ", but the newest that this compiler knows is " + NEWEST + ": "
                        + String.valueOf(refusal.getMessage()).replace(MALFORMED, ""),
                "use a front end that is built on LLVM " + NEWEST + " or older");
    }
}
