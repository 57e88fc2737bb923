package wavesmith.isa.text;

import java.util.ArrayList;
import java.util.List;
import wavesmith.isa.Feature;
import wavesmith.isa.Generation;
import wavesmith.isa.Instruction;
import wavesmith.isa.Modifiers;
import wavesmith.isa.Target;

/** The format of a typed buffer access: {@code format:[BUF_FMT_32_FLOAT]}, or on gfx9 a data and a number format. */
record BufferFormatSuffix(Target target) implements Suffix {
    /** One byte, unsigned and normalized, on all generations. */
    static final int DEFAULT = 1;

    private static final String DATA_PREFIX = "BUF_DATA_FORMAT_";
    private static final String NUMBER_PREFIX = "BUF_NUM_FORMAT_";
    private static final String UNIFIED_PREFIX = "BUF_FMT_";
    private static final List<String> DATA = List.of(
            "INVALID",
            "8",
            "16",
            "8_8",
            "32",
            "16_16",
            "10_11_11",
            "11_11_10",
            "10_10_10_2",
            "2_10_10_10",
            "8_8_8_8",
            "32_32",
            "16_16_16_16",
            "32_32_32",
            "32_32_32_32",
            "RESERVED_15");
    private static final List<String> NUMBERS =
            List.of("UNORM", "SNORM", "USCALED", "SSCALED", "UINT", "SINT", "RESERVED_6", "FLOAT");
    private static final List<String> FIRST_NUMBERS =
            List.of("UNORM", "SNORM", "USCALED", "SSCALED", "UINT", "SINT", "SNORM_OGL", "FLOAT");

    // Unified formats count the combinations that exist: here, the set of number formats for each data format.
    private static final List<String> GFX10 =
            unified(0, 0x3f, 0xbf, 0x3f, 0xb0, 0xbf, 0xbf, 0xbf, 0x3f, 0x3f, 0x3f, 0xb0, 0xbf, 0xb0, 0xb0);
    private static final List<String> GFX11 =
            unified(0, 0x3f, 0xbf, 0x3f, 0xb0, 0xbf, 0x80, 0x80, 0x33, 0x3f, 0x3f, 0xb0, 0xbf, 0xb0, 0xb0);

    private static List<String> unified(int... numberSets) {
        List<String> names = new ArrayList<>(List.of(UNIFIED_PREFIX + DATA.getFirst()));
        for (int data = 0; data < numberSets.length; data++) {
            for (int number = 0; number < NUMBERS.size(); number++) {
                if ((numberSets[data] >> number & 1) != 0) {
                    names.add(UNIFIED_PREFIX + DATA.get(data) + "_" + NUMBERS.get(number));
                }
            }
        }
        return List.copyOf(names);
    }

    private List<String> numberNames() {
        return target.generation().atLeast(Generation.GFX8) ? NUMBERS : FIRST_NUMBERS;
    }

    private List<String> unifiedNames() {
        return target.generation().atLeast(Generation.GFX11) ? GFX11 : GFX10;
    }

    @Override
    public void print(Instruction instruction, StringBuilder out) {
        int format = Modifiers.get(instruction.modifiers, Modifiers.BUFFER_FORMAT);
        if (format == DEFAULT) {
            return;
        }
        out.append(" format:");
        if (target.has(Feature.UNIFIED_FORMATS)) {
            out.append(
                    format < unifiedNames().size() ? "[" + unifiedNames().get(format) + "]" : Integer.toString(format));
            return;
        }
        String data = format % DATA.size() == DEFAULT ? "" : DATA_PREFIX + DATA.get(format % DATA.size());
        String number =
                format < DATA.size() ? "" : NUMBER_PREFIX + numberNames().get(format / DATA.size());
        out.append('[')
                .append(data)
                .append(data.isEmpty() || number.isEmpty() ? "" : ",")
                .append(number)
                .append(']');
    }

    @Override
    public boolean parse(Cursor in, Instruction instruction) {
        if (!Suffix.acceptKey(in, "format")) {
            return false;
        }
        int format;
        if (in.accept('[')) {
            boolean unified = target.has(Feature.UNIFIED_FORMATS) && in.startsWith(UNIFIED_PREFIX);
            format = unified ? in.choice(unifiedNames(), "a buffer format of this target") : parseParts(in);
            in.expect(']');
        } else {
            format = in.integer(0, Modifiers.get(-1L, Modifiers.BUFFER_FORMAT));
        }
        instruction.modifiers = Modifiers.with(instruction.modifiers, Modifiers.BUFFER_FORMAT, format);
        return true;
    }

    private int parseParts(Cursor in) {
        TextPosition start = in.place();
        int data = DEFAULT;
        int number = 0;
        do {
            if (in.accept(DATA_PREFIX)) {
                data = in.choice(DATA, "a data format");
            } else if (in.accept(NUMBER_PREFIX)) {
                number = in.choice(numberNames(), "a number format");
            } else {
                throw in.error("expected a buffer format of this target");
            }
        } while (in.accept(','));
        if (!target.has(Feature.UNIFIED_FORMATS)) {
            return data + number * DATA.size();
        }
        int format = unifiedNames().indexOf(UNIFIED_PREFIX + DATA.get(data) + "_" + NUMBERS.get(number));
        if (format < 0) {
            throw start.error("the target does not have this buffer format");
        }
        return format;
    }
}
