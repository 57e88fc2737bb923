package wavesmith.compiler.text;

import java.util.List;
import java.util.Locale;
import wavesmith.isa.Operand;
import wavesmith.isa.file.Printable;

/** The words that printer and parser share. A list of bit names starts at bit 0. */
final class Spelling {
    static final List<String> FLAGS = words(
            "nuw nsw exact disjoint nneg inbounds nnan ninf nsz arcp contract afn reassoc ulp1 ulp2 ulp2.5 reads"
                    + " writes pinned convergent divergent uniform signext got soft unroll nounroll musttail whole-wave");
    static final List<String> ACCESS_PROPERTIES = words(
            "volatile nontemporal unclobbered invariant dereferenceable"
                    + " one_space coarse local_memory ignore_denormals not_private skips_lds skips_global swizzled copies_to_lds");
    static final List<String> PARAMETER_ATTRIBUTES =
            words("inreg signext zeroext byval byref noalias readonly writeonly readnone nonnull");
    static final List<String> ADDRESS_SPACES =
            words("flat global region lds constant private constant32 fat_buffer buffer strided_buffer");
    /** By {@link Operand} kind. */
    static final List<String> REGISTER_KINDS = words("none s v a inline literal special");

    private Spelling() {}

    private static List<String> words(String text) {
        return List.of(text.split(" ", -1));
    }

    static String of(Enum<?> value) {
        return value.name().toLowerCase(Locale.ROOT);
    }

    /** The name of a bit; one that the list does not know is spelled by its number. */
    static String bit(List<String> names, int bit) {
        return bit < names.size() ? names.get(bit) : "bit" + bit;
    }

    /** SGPRs go by their canonical numbers, so EXEC is $s126. */
    static String register(int operand) {
        String kind = "$" + REGISTER_KINDS.get(Operand.kind(operand));
        int number = Operand.number(operand);
        int width = Operand.width(operand);
        return width > 1 ? kind + "[" + number + ":" + (number + width - 1) + "]" : kind + number;
    }

    static String number(long value) {
        return value >= -4096 && value <= 4096 ? Long.toString(value) : "0x" + Long.toHexString(value);
    }

    static String quoted(String text) {
        return '"' + Printable.escaped(text, "\"\\", c -> Printable.bytes(c, "\\%02x")) + '"';
    }

    static boolean isWordCharacter(int c) {
        return c < 128 && (Character.isLetterOrDigit(c) || c == '_' || c == '.' || c == '-');
    }

    static String symbol(String name) {
        return "@" + (!name.isEmpty() && name.chars().allMatch(Spelling::isWordCharacter) ? name : quoted(name));
    }
}
