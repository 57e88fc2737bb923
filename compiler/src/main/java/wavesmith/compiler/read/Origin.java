package wavesmith.compiler.read;

import java.nio.charset.StandardCharsets;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Refusal;
import wavesmith.compiler.ir.SourcePlace;
import wavesmith.isa.Target;

/** Finds, once a compile has failed, which line of the program's own source the refused instruction came from. */
public final class Origin {
    /** Watches bitcode being read for the instruction at one offset. */
    static final class Search {
        private final int offset;
        private String function = "";
        private String source = "";

        /** No record has a negative offset, so such a search costs nothing. */
        Search(int offset) {
            this.offset = offset;
        }

        void note(int location, Function owner) {
            if (location == offset) {
                function = owner.toString();
            }
        }

        void notePlace(int instruction, @Nullable SourcePlace place) {
            if (instruction == offset && place != null) {
                source = place.line().toString();
            }
        }
    }

    private Origin() {}

    /** A note such as "this comes from blur.cl:12:5"; empty if the input does not tell. */
    public static String describe(byte[] input, int offset) {
        if (!InputKinds.isBitcode(input)) {
            String source = inText(new String(input, StandardCharsets.ISO_8859_1), offset);
            return source.isEmpty() ? "" : "this comes from " + source;
        }
        Search search = new Search(offset);
        try {
            new BitcodeReader(input, Target.all().getLast(), search).read();
        } catch (Refusal again) {
            return describe(search); // Reading is what failed, so it goes no further than the first time.
        }
        return describe(search);
    }

    private static String describe(Search search) {
        return search.function.isEmpty()
                ? ""
                : "this is in " + search.function
                        + (search.source.isEmpty() ? "" : ", and comes from " + search.source);
    }

    private static String place(String file, String lineAndColumn) {
        return file.isEmpty() || lineAndColumn.startsWith("0:") ? "" : file + ":" + lineAndColumn;
    }

    private static String inText(String text, int offset) {
        int start = Math.clamp(offset, 0, text.length());
        int end = text.indexOf('\n', start);
        String location = node(text, field(text.substring(start, end < 0 ? text.length() : end), "!dbg !(\\d+)"));
        String scope = location.contains("!DILocation(") ? node(text, field(location, "scope: !(\\d+)")) : location;
        String file = field(node(text, field(scope, "file: !(\\d+)")), "filename: \"([^\"]*)\"");
        String line = field(location, "\\bline: (\\d+)");
        String column = field(location, "column: (\\d+)");
        return line.isEmpty() ? "" : place(file, line + ":" + (column.isEmpty() ? "0" : column));
    }

    private static String node(String text, String number) {
        return number.isEmpty() ? "" : field(text, "(?m)^!" + number + " = (.*)");
    }

    private static String field(String text, String pattern) {
        Matcher matcher = Pattern.compile(pattern).matcher(text);
        return matcher.find() ? matcher.group(1) : "";
    }
}
