package wavesmith.isa.text;

import java.util.List;
import wavesmith.isa.Instruction;

/** The offset of ds_swizzle_b32, which is a pattern of lanes: {@code offset:swizzle(SWAP,16)}. */
record SwizzleSuffix() implements Suffix {
    private static final List<String> MODES =
            List.of("QUAD_PERM", "BITMASK_PERM", "SWAP", "REVERSE", "BROADCAST", "ROTATE", "FFT");
    private static final int QUAD = 0x8000;
    private static final int ROTATE = 0xc000;
    private static final int FFT = 0xe000;
    private static final int LANE_BITS = 5;
    private static final int ALL_LANES = 31;
    /** What a bit of the lane number becomes, indexed by its and, or and xor bits. A blank has no spelling. */
    private static final String BIT_RULES = "0p1  i  ";

    @Override
    public void print(Instruction instruction, StringBuilder out) {
        int offset = instruction.offset;
        if (offset != 0) {
            String pattern = pattern(offset);
            out.append(" offset:").append(pattern.isEmpty() ? Integer.toString(offset) : "swizzle(" + pattern + ")");
        }
    }

    /** The arguments of swizzle() that give exactly this offset; empty if there are none. */
    private static String pattern(int offset) {
        int and = offset & ALL_LANES;
        int or = offset >> LANE_BITS & ALL_LANES;
        int xor = offset >> (2 * LANE_BITS) & ALL_LANES;
        if (offset >= QUAD) {
            if ((offset & ~0xff) == QUAD) {
                return "QUAD_PERM," + (offset & 3) + "," + (offset >> 2 & 3) + "," + (offset >> 4 & 3) + ","
                        + (offset >> 6 & 3);
            }
            return offset == (FFT | and)
                    ? "FFT," + and
                    : offset == (ROTATE | masks(0, or, xor & 1)) ? "ROTATE," + (xor & 1) + "," + or : "";
        }
        if (and == ALL_LANES && or == 0 && xor != 0 && (Integer.bitCount(xor) == 1 || Integer.bitCount(xor + 1) == 1)) {
            return Integer.bitCount(xor) == 1 ? "SWAP," + xor : "REVERSE," + (xor + 1);
        }
        int group = ALL_LANES - and + 1;
        if (group > 1 && Integer.bitCount(group) == 1 && or < group && xor == 0) {
            return "BROADCAST," + group + "," + or;
        }
        StringBuilder rules = new StringBuilder();
        for (int bit = LANE_BITS - 1; bit >= 0; bit--) {
            rules.append(BIT_RULES.charAt(Integer.compress(offset >> bit, masks(1, 1, 1))));
        }
        return rules.indexOf(" ") < 0 ? "BITMASK_PERM,\"" + rules + "\"" : "";
    }

    @Override
    public boolean parse(Cursor in, Instruction instruction) {
        if (!Suffix.acceptKey(in, "offset")) {
            return false;
        }
        if (in.acceptCall("swizzle")) {
            instruction.offset = parsePattern(in);
            in.expect(')');
        } else {
            instruction.offset = in.integer(0, 0xffff);
        }
        return true;
    }

    private static int parsePattern(Cursor in) {
        return switch (MODES.get(in.choice(MODES, "a swizzle mode such as SWAP"))) {
            case "QUAD_PERM" ->
                QUAD | argument(in, 3) | argument(in, 3) << 2 | argument(in, 3) << 4 | argument(in, 3) << 6;
            case "SWAP" -> masks(ALL_LANES, 0, groupSize(in, 1, 16));
            case "REVERSE" -> masks(ALL_LANES, 0, groupSize(in, 2, 32) - 1);
            case "BROADCAST" -> {
                int group = groupSize(in, 2, 32);
                yield masks(ALL_LANES - group + 1, argument(in, group - 1), 0);
            }
            case "ROTATE" -> ROTATE | masks(0, 0, argument(in, 1)) | masks(0, argument(in, ALL_LANES), 0);
            case "FFT" -> FFT | argument(in, ALL_LANES);
            default -> parseBitRules(in);
        };
    }

    private static int parseBitRules(Cursor in) {
        in.expect(',');
        TextPosition start = in.place();
        String rules = in.string();
        int offset = 0;
        for (int i = 0; i < LANE_BITS; i++) {
            if (rules.length() != LANE_BITS || rules.charAt(i) == ' ' || BIT_RULES.indexOf(rules.charAt(i)) < 0) {
                throw start.error("expected five of the characters 0, 1, p and i");
            }
            offset = offset << 1 | Integer.expand(BIT_RULES.indexOf(rules.charAt(i)), masks(1, 1, 1));
        }
        return offset;
    }

    private static int masks(int and, int or, int xor) {
        return and | or << LANE_BITS | xor << (2 * LANE_BITS);
    }

    private static int argument(Cursor in, int limit) {
        in.expect(',');
        return in.integer(0, limit);
    }

    private static int groupSize(Cursor in, int lowest, int highest) {
        in.expect(',');
        TextPosition start = in.place();
        int size = in.integer(lowest, highest);
        if (Integer.bitCount(size) != 1) {
            throw start.error("the group size must be a power of two");
        }
        return size;
    }
}
