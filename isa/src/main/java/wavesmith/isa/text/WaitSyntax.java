package wavesmith.isa.text;

import java.util.List;
import wavesmith.isa.Feature;
import wavesmith.isa.Target;
import wavesmith.isa.WaitCounter;

/** The immediates of s_waitcnt, s_waitcnt_depctr and s_delay_alu, each a list of named fields. */
final class WaitSyntax {
    private static final List<WaitCounter> COUNTERS = List.of(WaitCounter.values());
    /** After a counter's name, this allows a count beyond its limit. */
    private static final String SATURATING = "_sat";

    private static final List<String> COUNTER_NAMES = List.of("vmcnt", "expcnt", "lgkmcnt");

    private static final List<String> DEPENDENCY_NAMES = List.of(
            "depctr_hold_cnt",
            "depctr_sa_sdst",
            "depctr_va_vdst",
            "depctr_va_sdst",
            "depctr_va_ssrc",
            "depctr_va_vcc",
            "depctr_vm_vsrc");
    private static final int[] DEPENDENCY_MASKS = {0x80, 0x1, 0xf000, 0xe00, 0x100, 0x2, 0x1c};
    private static final int NO_DEPENDENCY = 0xff9f;

    private static final List<String> DELAY_FIELDS = List.of("instid0", "instskip", "instid1");
    private static final int[] DELAY_MASKS = {0xf, 0x70, 0x780};
    private static final int DELAY_BITS = 11;
    private static final List<String> SKIPS = List.of("SAME", "NEXT", "SKIP_1", "SKIP_2", "SKIP_3", "SKIP_4");
    private static final List<String> DELAYS = List.of(
            "NO_DEP",
            "VALU_DEP_1",
            "VALU_DEP_2",
            "VALU_DEP_3",
            "VALU_DEP_4",
            "TRANS32_DEP_1",
            "TRANS32_DEP_2",
            "TRANS32_DEP_3",
            "FMA_ACCUM_CYCLE_1",
            "SALU_CYCLE_1",
            "SALU_CYCLE_2",
            "SALU_CYCLE_3");

    private WaitSyntax() {}

    /** Prints the fields, or gives false and prints nothing if they would not read back as this value. The others are alike. */
    static boolean printCounters(Target target, int value, StringBuilder out) {
        int none = WaitCounter.pack(target, Integer.MAX_VALUE, Integer.MAX_VALUE, Integer.MAX_VALUE);
        if ((value & ~none) != 0) {
            return false;
        }
        String separator = "";
        for (int i = 0; i < COUNTERS.size(); i++) {
            int count = COUNTERS.get(i).unpack(target, value);
            if (value == none || count != COUNTERS.get(i).limit(target)) {
                out.append(separator)
                        .append(COUNTER_NAMES.get(i))
                        .append('(')
                        .append(count)
                        .append(')');
                separator = " ";
            }
        }
        return true;
    }

    static boolean startsCounters(Cursor in) {
        return COUNTER_NAMES.contains(in.peekWord().replace(SATURATING, ""));
    }

    static int parseCounters(Target target, Cursor in) {
        int[] counts = {Integer.MAX_VALUE, Integer.MAX_VALUE, Integer.MAX_VALUE};
        do {
            int counter = COUNTER_NAMES.indexOf(in.peekWord().replace(SATURATING, ""));
            if (counter < 0) {
                throw in.error("expected vmcnt, expcnt or lgkmcnt");
            }
            int limit = COUNTERS.get(counter).limit(target);
            counts[counter] = Math.min(limit, argument(in, in.word().endsWith(SATURATING) ? Integer.MAX_VALUE : limit));
        } while (continues(in));
        return WaitCounter.pack(target, counts[0], counts[1], counts[2]);
    }

    static boolean printDependencies(Target target, int value, StringBuilder out) {
        int none = noDependency(target);
        if ((value & ~none) != 0) {
            return false;
        }
        String separator = "";
        for (int i = 0; i < DEPENDENCY_MASKS.length; i++) {
            int mask = DEPENDENCY_MASKS[i];
            if ((none & mask) != 0 && (value == none || (value & mask) != mask)) {
                out.append(separator)
                        .append(DEPENDENCY_NAMES.get(i))
                        .append('(')
                        .append(Integer.compress(value, mask))
                        .append(')');
                separator = " ";
            }
        }
        return true;
    }

    static boolean startsDependencies(Cursor in) {
        return in.startsWith("depctr_");
    }

    /** gfx10.1 lacks the first counter. */
    private static int noDependency(Target target) {
        return target.has(Feature.OVERWRITE_HAZARDS) ? NO_DEPENDENCY & ~DEPENDENCY_MASKS[0] : NO_DEPENDENCY;
    }

    static int parseDependencies(Target target, Cursor in) {
        int value = noDependency(target);
        do {
            TextPosition start = in.place();
            int mask = DEPENDENCY_MASKS[in.choice(DEPENDENCY_NAMES, "the name of a dependency counter")];
            if ((noDependency(target) & mask) == 0) {
                throw start.error("the target has no such counter");
            }
            value = (value & ~mask) | Integer.expand(argument(in, Integer.compress(mask, mask)), mask);
        } while (continues(in));
        return value;
    }

    static boolean printDelay(int value, StringBuilder out) {
        boolean named = value != 0 && value >>> DELAY_BITS == 0;
        for (int i = 0; i < DELAY_MASKS.length; i++) {
            named &= Integer.compress(value, DELAY_MASKS[i]) < delayValues(i).size();
        }
        String separator = "";
        for (int i = 0; i < DELAY_MASKS.length && named; i++) {
            int field = Integer.compress(value, DELAY_MASKS[i]);
            if (field != 0) {
                out.append(separator)
                        .append(DELAY_FIELDS.get(i))
                        .append('(')
                        .append(delayValues(i).get(field))
                        .append(')');
                separator = " | ";
            }
        }
        return named;
    }

    static boolean startsDelay(Cursor in) {
        return DELAY_FIELDS.contains(in.peekWord());
    }

    static int parseDelay(Cursor in) {
        int value = 0;
        do {
            int field = in.choice(DELAY_FIELDS, "instid0, instskip or instid1");
            in.expect('(');
            value |= Integer.expand(
                    in.choice(
                            delayValues(field),
                            "a value such as " + delayValues(field).get(1)),
                    DELAY_MASKS[field]);
            in.expect(')');
        } while (in.accept('|'));
        return value;
    }

    private static List<String> delayValues(int field) {
        return field == 1 ? SKIPS : DELAYS;
    }

    private static int argument(Cursor in, int limit) {
        in.expect('(');
        int value = in.integer(0, limit);
        in.expect(')');
        return value;
    }

    private static boolean continues(Cursor in) {
        return in.accept('&') || in.accept(',') || !in.atEnd();
    }
}
