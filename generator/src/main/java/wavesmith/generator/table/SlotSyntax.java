package wavesmith.generator.table;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Turns one operand of a row, such as {@code 2f16x4/wave:va}, into the Java expression for its {@code Slot}. */
final class SlotSyntax {
    private static final Pattern SLOT =
            Pattern.compile("(?:(?<packed>2)?(?<element>(?:bf|b|i|f)(?<bits>16|32|64))(?:x(?<count>\\d+))?"
                    + "|(?<word>mask|address|data))(?<wave>/wave)?(?::(?<kinds>[nsvaik]+))?(?<sign>[+-]neg)?");

    /** The letter of each operand kind, in the order of the isa module's {@code Operand}. */
    private static final String KINDS = "nsvaik";

    private static final int SPECIAL_KIND = 1 << KINDS.length();

    private SlotSyntax() {}

    static String toJava(Row row, String text, boolean isDef) {
        if (text.equals("_")) {
            return "new Slot(SlotType.ABSENT, 0, 1, false, false)";
        }
        Matcher slot = SLOT.matcher(text);
        if (!slot.matches()) {
            throw new IllegalArgumentException("malformed operand '" + text + "'");
        }
        String element = slot.group("element");
        String type = text.startsWith("mask") ? "LANE_MASK" : "B32";
        int dwords = 0;
        boolean signs = "+neg".equals(slot.group("sign"));
        if (element != null) {
            boolean packed = slot.group("packed") != null;
            int count = slot.group("count") == null ? 1 : Integer.parseInt(slot.group("count"));
            type = (packed ? "PACKED_" : "") + element.toUpperCase(Locale.ROOT);
            dwords = Math.ceilDiv(Integer.parseInt(slot.group("bits")) * (packed ? 2 : 1), 32) * count;
            boolean floatSource = element.contains("f")
                    && !isDef
                    && count == 1
                    && row.format().startsWith("vop");
            signs |= floatSource && slot.group("sign") == null && !row.traits().contains("matrix");
        }
        String letters = slot.group("kinds") != null ? slot.group("kinds") : defaultKinds(row, text, isDef);
        return "new Slot(SlotType.%s, %d, 0x%x, %b, %b)"
                .formatted(type, dwords, kinds(letters), signs, slot.group("wave") != null);
    }

    private static String defaultKinds(Row row, String text, boolean isDef) {
        if (row.isScalar() || text.startsWith("mask")) {
            return !isDef && row.format().startsWith("sop") && !row.format().equals("sopk") ? "sik" : "s";
        }
        return !isDef && row.format().startsWith("vop") ? "vsik" : "v";
    }

    private static int kinds(String letters) {
        int kinds = 0;
        for (int i = 0; i < letters.length(); i++) {
            kinds |= 1 << KINDS.indexOf(letters.charAt(i));
        }
        // A field that holds both SGPRs and constants has the codes of the special values as well.
        return letters.contains("s") && letters.contains("i") ? kinds | SPECIAL_KIND : kinds;
    }
}
