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
            String source = inText(input, offset);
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

    private static String inText(byte[] text, int offset) {
        int start = Math.clamp(offset, 0, text.length);
        Matcher attachment = Pattern.compile("[^\\n]*?!dbg !(\\d{1,9})")
                .matcher(new String(text, start, text.length - start, StandardCharsets.ISO_8859_1));
        if (!attachment.lookingAt()) {
            return "";
        }
        try {
            Lexer lexer = new Lexer(text);
            Outline outline = new Outline(lexer, InputKinds.startOfText(text));
            int node = outline.metadataStart(Long.parseLong(attachment.group(1)));
            SourcePlace place = node < 0 ? null : new TextPlaces(text, lexer, outline).get(node);
            return place == null ? "" : place.line().toString();
        } catch (Refusal again) {
            return ""; // The text is too broken for its metadata to be found.
        }
    }
}
