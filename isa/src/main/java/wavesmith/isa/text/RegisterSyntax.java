package wavesmith.isa.text;

import java.util.List;
import wavesmith.isa.Feature;
import wavesmith.isa.Operand;
import wavesmith.isa.Target;
import wavesmith.isa.VgprBanks;

/** The names of registers and special values, in both directions. */
final class RegisterSyntax {
    private static final int MOST_REGISTERS = 32;

    /** A register pair with a name, whose halves add _lo and _hi to it. */
    private record Pair(String name, int number) {
        /** The number of its low half, or -1 if the target gives that another meaning. */
        int numberOn(Target target) {
            if (number == AFTER_ORDINARY) {
                return target.has(Feature.FLAT_SCRATCH_IN_SGPRS) ? target.addressableSgprs() : -1;
            }
            boolean isTaken = number < Operand.VCC_LO
                    ? number <= target.addressableSgprs()
                    : number >= target.firstTrapTemporary() && number < Operand.NULL;
            return isTaken ? -1 : number;
        }
    }

    private record Special(String name, int code) {}

    /** The number of a pair that comes right after the ordinary SGPRs, however many those are. */
    private static final int AFTER_ORDINARY = -1;

    private static final List<Pair> PAIRS = List.of(
            new Pair("vcc", Operand.VCC_LO),
            new Pair("exec", Operand.EXEC_LO),
            new Pair("flat_scratch", AFTER_ORDINARY),
            new Pair("xnack_mask", Operand.XNACK_MASK_LO),
            new Pair("tba", Operand.TTMP0),
            new Pair("tma", Operand.TTMP0 + 2));

    private static final List<Special> SPECIALS = List.of(
            new Special("flat_scratch_base_lo", Operand.FLAT_SCRATCH_BASE_LO),
            new Special("flat_scratch_base_hi", Operand.FLAT_SCRATCH_BASE_HI),
            new Special("shared_base", Operand.SHARED_BASE),
            new Special("shared_limit", Operand.SHARED_LIMIT),
            new Special("private_base", Operand.PRIVATE_BASE),
            new Special("private_limit", Operand.PRIVATE_LIMIT),
            new Special("pops_exiting_wave_id", Operand.POPS_EXITING_WAVE_ID),
            new Special("vccz", Operand.VCCZ),
            new Special("execz", Operand.EXECZ),
            new Special("scc", Operand.SCC));

    private RegisterSyntax() {}

    static void print(Target target, int operand, StringBuilder out) {
        int number = Operand.number(operand);
        int width = Operand.width(operand);
        switch (Operand.kind(operand)) {
            case Operand.VGPR -> printVgpr(operand, "", out);
            case Operand.AGPR -> printRange("a", number, width, out);
            case Operand.SGPR -> printSgpr(target, number, width, out);
            case Operand.SPECIAL -> {
                for (Special special : SPECIALS) {
                    if (special.code == number) {
                        out.append("src_").append(special.name);
                    }
                }
            }
            default -> out.append("off");
        }
    }

    /** The text names a register within its bank, and a comment the real one. */
    static void printVgpr(int operand, String half, StringBuilder out) {
        int number = Operand.number(operand);
        printRange("v", number % VgprBanks.SIZE, Operand.width(operand), out);
        out.append(half);
        if (number >= VgprBanks.SIZE) {
            printRange(" /*v", number, Operand.width(operand), out);
            out.append(half).append("*/");
        }
    }

    private static void printSgpr(Target target, int number, int width, StringBuilder out) {
        if (number < target.addressableSgprs()) {
            printRange("s", number, width, out);
        } else if (number == Operand.NULL || number == Operand.M0) {
            out.append(number == Operand.NULL ? "null" : "m0");
        } else if (number >= target.firstTrapTemporary() && number < Operand.NULL) {
            printRange("ttmp", number - target.firstTrapTemporary(), width, out);
        } else {
            for (Pair pair : PAIRS) {
                if (pair.numberOn(target) == (number & ~1)) {
                    out.append(pair.name).append(width > 1 ? "" : number % 2 == 0 ? "_lo" : "_hi");
                }
            }
        }
    }

    private static void printRange(String prefix, int first, int width, StringBuilder out) {
        out.append(prefix);
        if (width == 1) {
            out.append(first);
        } else {
            out.append('[').append(first).append(':').append(first + width - 1).append(']');
        }
    }

    /** Takes a register or special value if one comes next, and otherwise gives none. A .l or .h after it is left. */
    static int parse(Target target, Cursor in) {
        if (in.peek() == '[') {
            return parseList(target, in);
        }
        if (in.peek() < 'a') {
            return Operand.NONE;
        }
        TextPosition start = in.place();
        int mark = in.mark();
        String word = in.word();
        String name = word.endsWith(".l") || word.endsWith(".h") ? word.substring(0, word.length() - 2) : word;
        in.reset(mark + name.length());
        int digits = name.length();
        while (digits > 0 && Cursor.isDigit(name.charAt(digits - 1))) {
            digits--;
        }
        String prefix = name.substring(0, digits);
        int operand = switch (prefix) {
            case "v" -> range(in, name, digits, start, Operand.vgpr(0, 0), target.addressableVgprs());
            case "a", "acc" -> range(in, name, digits, start, Operand.agpr(0, 0), target.addressableAgprs());
            case "s" -> range(in, name, digits, start, Operand.sgpr(0, 0), target.addressableSgprs());
            case "ttmp" ->
                range(
                        in,
                        name,
                        digits,
                        start,
                        Operand.sgpr(target.firstTrapTemporary(), 0),
                        Operand.NULL - target.firstTrapTemporary());
            default -> named(target, name, start);
        };
        if (operand == Operand.NONE) {
            in.reset(mark);
        } else if (Operand.number(operand) >= VgprBanks.SIZE) {
            throw start.error(
                    "an operand can name only v0 to v255; s_set_vgpr_msb chooses the bank that they stand for");
        }
        return operand;
    }

    private static int range(Cursor in, String name, int digits, TextPosition start, int file, int fileSize) {
        int first;
        int last;
        if (digits < name.length()) {
            first = name.length() - digits > 4 ? fileSize : Integer.parseInt(name, digits, name.length(), 10);
            last = first;
        } else if (in.accept('[')) {
            first = in.integer(0, Integer.MAX_VALUE);
            last = in.accept(':') ? in.integer(first, first + (MOST_REGISTERS - 1L)) : first;
            in.expect(']');
        } else {
            return Operand.NONE;
        }
        if (first >= fileSize || last >= fileSize) {
            throw start.error("the target has no such register");
        }
        return Operand.part(file, first, last - first + 1);
    }

    private static int named(Target target, String name, TextPosition start) {
        if (name.equals("m0") || name.equals("null")) {
            return Operand.sgpr(name.equals("m0") ? Operand.M0 : Operand.NULL, 1);
        }
        boolean isHalf = name.endsWith("_lo") || name.endsWith("_hi");
        String whole = isHalf ? name.substring(0, name.length() - 3) : name;
        for (Pair pair : PAIRS) {
            if (pair.name.equals(whole)) {
                if (pair.numberOn(target) < 0) {
                    if (pair.number >= Operand.TTMP0) {
                        return Operand.NONE;
                    } // Later targets leave these names to symbols.
                    throw start.error("the target has no such register");
                }
                return Operand.sgpr(pair.numberOn(target) + (name.endsWith("_hi") ? 1 : 0), isHalf ? 1 : 2);
            }
        }
        String bare = name.startsWith("src_") ? name.substring("src_".length()) : name;
        for (Special special : SPECIALS) {
            if (special.name.equals(bare)) {
                return Operand.special(special.code);
            }
        }
        return Operand.NONE;
    }

    /** A tuple written as a list of consecutive registers: {@code [s4, s5]}. */
    private static int parseList(Target target, Cursor in) {
        in.expect('[');
        int tuple = Operand.NONE;
        do {
            TextPosition start = in.place();
            int next = in.peek() == '[' ? Operand.NONE : parse(target, in);
            int width = Operand.width(tuple);
            if (Operand.width(next) != 1
                    || width == MOST_REGISTERS
                    || (width > 0 && next != Operand.part(tuple, width, 1))) {
                throw start.error("expected the next register of the tuple");
            }
            tuple = width == 0 ? next : Operand.part(tuple, 0, width + 1);
        } while (in.accept(','));
        in.expect(']');
        return tuple;
    }
}
