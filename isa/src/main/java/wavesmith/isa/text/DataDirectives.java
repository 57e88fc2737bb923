package wavesmith.isa.text;

import wavesmith.isa.object.ObjectUnit.Section;

/** The directives that put bytes into the current section. */
final class DataDirectives {
    /** s_nop 0, which is the same on all targets. */
    private static final long CODE_PADDING = 0xbf800000L;

    private static final int LARGEST_ALIGNMENT_POWER = 16;

    private final ObjectDraft draft;

    DataDirectives(ObjectDraft draft) {
        this.draft = draft;
    }

    static boolean aligns(String name) {
        return name.startsWith(".p2align") || name.startsWith(".balign") || name.equals(".align");
    }

    /** Carries out the rest of a directive, or gives false if it is none of these. */
    boolean run(String name, Cursor in) {
        switch (name) {
            case ".byte" -> values(in, 1);
            case ".short", ".hword", ".2byte" -> values(in, 2);
            case ".long", ".int", ".word", ".4byte" -> values(in, 4);
            case ".quad", ".8byte" -> values(in, 8);
            case ".ascii" -> strings(in, 0);
            case ".asciz", ".string" -> strings(in, 1);
            case ".zero", ".space", ".skip" -> fill(in, false);
            case ".fill" -> fill(in, true);
            case ".p2align" -> align(in, 1 << in.integer(0, LARGEST_ALIGNMENT_POWER), 1);
            case ".p2alignl" -> align(in, 1 << in.integer(0, LARGEST_ALIGNMENT_POWER), 4);
            case ".balignl" -> align(in, boundary(in), 4);
            case ".align", ".balign" -> align(in, boundary(in), 1);
            default -> {
                return false;
            }
        }
        return true;
    }

    private void values(Cursor in, int width) {
        SectionContents contents = draft.current();
        do {
            TextPosition place = in.place();
            Symbols.Location location = draft.location();
            Expression expression = ExpressionParser.parse(in);
            contents.reserve(width, place);
            Runnable write = () -> {
                Symbols.Value value = draft.symbols.evaluate(expression, place);
                if (value.isAbsolute()) {
                    contents.patch(location.offset(), width, checked(value.number(), width, place), place);
                } else {
                    draft.relocate(location, width, value, place);
                }
            };
            if (expression instanceof Expression.Constant) {
                write.run();
            } else {
                draft.atEnd(write);
            }
        } while (in.accept(','));
    }

    private static long checked(long value, int width, TextPosition place) {
        int bits = width * Byte.SIZE;
        if (bits < Long.SIZE && (value < -(1L << (bits - 1)) || value >= 1L << bits)) {
            throw place.error("the value does not fit in " + bits + " bits");
        }
        return value;
    }

    private void strings(Cursor in, int closingZeros) {
        do {
            TextPosition place = in.place();
            byte[] bytes = in.bytes();
            draft.current().patch(draft.current().reserve((long) bytes.length + closingZeros, place), bytes, place);
        } while (in.accept(','));
    }

    private void fill(Cursor in, boolean hasWidth) {
        TextPosition place = in.place();
        long count = in.number(0, Long.MAX_VALUE);
        int width = hasWidth && in.accept(',') ? in.integer(1, Integer.BYTES) : 1;
        draft.current().fill(count, width, in.accept(',') ? pattern(in, width) : 0, place);
    }

    private static long pattern(Cursor in, int width) {
        TextPosition place = in.place();
        return checked(in.number(Long.MIN_VALUE, Long.MAX_VALUE), width, place);
    }

    static int boundary(Cursor in) {
        TextPosition place = in.place();
        int boundary = in.integer(1, 1 << LARGEST_ALIGNMENT_POWER);
        if (Integer.bitCount(boundary) != 1) {
            throw place.error("an alignment must be a power of two");
        }
        return boundary;
    }

    private void align(Cursor in, int boundary, int width) {
        SectionContents contents = draft.current();
        TextPosition place = in.place();
        long pattern = in.accept(',') && in.peek() != ',' ? pattern(in, width) : 0;
        long mostPadding = in.accept(',') ? in.number(1, Long.MAX_VALUE) : boundary;
        if ((-contents.size() & (boundary - 1)) > mostPadding) {
            contents.alignStart(boundary);
        } else if (pattern == 0 && width == 1 && contents.section == Section.TEXT) {
            contents.align(boundary, Integer.BYTES, CODE_PADDING, place);
        } else {
            contents.align(boundary, width, pattern, place);
        }
    }
}
