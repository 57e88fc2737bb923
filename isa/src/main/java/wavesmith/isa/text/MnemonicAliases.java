package wavesmith.isa.text;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import wavesmith.isa.Opcode;
import wavesmith.isa.Trait;

/** Names that LLVM's assembler takes although they are no generation's spelling of what they assemble to. */
final class MnemonicAliases {
    private record Alias(Pattern name, String meaning) {
        Alias(String name, String meaning) {
            this(Pattern.compile(name), meaning);
        }
    }

    private static final List<Alias> ALIASES = List.of(
            new Alias("v_accvgpr_(read|write)", "v_accvgpr_$1_b32"),
            // The operands are unsigned unless neg_lo says otherwise, whatever the name.
            new Alias("v_dot([48])_i32_i([48])", "v_dot$1_i32_iu$2"),
            new Alias("v_mul_lo_i32", "v_mul_lo_u32"),
            new Alias("(v_cmpx?)_tru_([iu]\\d+)", "$1_t_$2"),
            new Alias("(v_.*)_(t16|fake16|op_sel)", "$1"),
            new Alias("s_(add|sub)_u64", "s_$1_nc_u64"),
            new Alias("ds_subrev_(.*)", "ds_rsub_$1"),
            new Alias("flat_atomic_csub_u32", "flat_atomic_sub_clamp_u32"),
            new Alias("image_atomic_(min|max)_num_flt", "image_atomic_$1_flt"));

    /** What CDNA 3 put between a matrix product's shape and its types, and between the types. */
    private static final Pattern SEPARATORS = Pattern.compile("(?<=\\dx\\d{1,3})(_\\d+b)?_|(?<=[bf][fp]8)_");

    private MnemonicAliases() {}

    /** The spellings that a name may stand for. */
    static List<String> meanings(String name) {
        List<String> meanings = new ArrayList<>();
        for (Alias alias : ALIASES) {
            Matcher matcher = alias.name.matcher(name);
            if (matcher.matches()) {
                meanings.add(matcher.replaceFirst(alias.meaning));
            }
        }
        for (int id = 0; id < Opcode.count() && name.contains("mfma"); id++) {
            Opcode opcode = Opcode.of(id);
            if (opcode.has(Trait.MATRIX)
                    && SEPARATORS.matcher(opcode.name()).replaceAll("").equals(name)) {
                meanings.add(opcode.name());
            }
        }
        return meanings;
    }
}
