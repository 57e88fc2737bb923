package wavesmith.isa.text;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import wavesmith.isa.AssemblyException;
import wavesmith.isa.Encoder;
import wavesmith.isa.Instruction;
import wavesmith.isa.Target;
import wavesmith.testing.LlvmTool;

/** A name that LLVM takes for a target means the same to us, whichever generation it comes from. */
class OtherSpellingsTest {
    private static final HexFormat BYTES = HexFormat.ofDelimiter(",").withPrefix("0x");
    private static final Pattern ENCODED = Pattern.compile("encoding: \\[(.*)]");
    private static final Pattern REFUSED = Pattern.compile("<stdin>:(\\d+):\\d+: error");

    @ParameterizedTest
    @CsvSource(delimiter = '#', textBlock = """
        gfx90a  # v_accvgpr_read v0, a1
        gfx90a  # v_mul_lo_i32 v0, v1, v2
        gfx90a  # v_mfma_f32_32x32x4bf16 a[0:15], v0, v1, a[0:15]
        gfx942  # v_mfma_f32_32x32x4bf16 a[0:31], v[0:1], v[2:3], a[0:31]
        gfx942  # v_mfma_f32_32x32x4xf32 a[0:15], v[0:1], v[2:3], a[0:15]
        gfx950  # v_mfma_i32_16x16x64i8 a[0:3], v[0:3], v[4:7], a[0:3]
        gfx950  # v_smfmac_f32_16x16x128bf8fp8 a[0:3], v[0:3], v[4:11], v12
        gfx1100 # v_dot4_i32_i8 v0, v1, v2, v3
        gfx1201 # v_dot8_i32_i4 v0, v1, v2, v3 neg_lo:[1,1,0]
        gfx1100 # v_cmpx_tru_u64 v[0:1], v[2:3]
        gfx1100 # v_rcp_f16_t16 v0.h, v1.l
        gfx1201 # s_sub_u64 s[0:1], s[2:3], 4
        gfx1201 # ds_subrev_rtn_u32 v0, v1, v2
        gfx1201 # flat_atomic_csub_u32 v[0:1], v2
        gfx1201 # image_atomic_max_num_flt v0, v1, s[0:7] dmask:0x1 dim:SQ_RSRC_IMG_1D
        """)
    void anAliasMeansWhatItMeansToLlvm(String target, String line) {
        assertThat(compare(Target.named(target), List.of(line))).isEqualTo(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"gfx950", "gfx1100", "gfx1201"})
    void soDoesTheSpellingOfAnotherGeneration(String name) {
        Target target = Target.named(name);
        Printer printer = new Printer(target);
        List<String> lines = new ArrayList<>();
        for (Instruction instruction : new RandomInstructions(target, 1).everyForm(1)) {
            String own = instruction.opcode.mnemonic(target);
            String text = printer.print(instruction);
            for (String spelling : instruction.opcode.mnemonics()) {
                if (!spelling.equals(own) && text.startsWith(own)) {
                    lines.add(spelling + text.substring(own.length()));
                }
            }
        }
        assertThat(compare(target, lines)).isPositive();
    }

    /** Gives the number of lines that LLVM takes. */
    private static int compare(Target target, List<String> lines) {
        LlvmTool.Result result = LlvmTool.MC.run(
                String.join("\n", lines), "-triple=amdgcn-amd-amdhsa", "-mcpu=" + target, "-show-encoding");
        Set<Integer> refused = REFUSED.matcher(result.errors())
                .results()
                .map(match -> Integer.parseInt(match.group(1)) - 1)
                .collect(Collectors.toSet());
        Iterator<String> theirs = ENCODED.matcher(result.text())
                .results()
                .map(match -> match.group(1))
                .iterator();
        Assembler assembler = new Assembler(target);
        Encoder encoder = new Encoder(target);
        List<String> differing = new ArrayList<>();
        for (int i = 0; i < lines.size(); i++) {
            if (!refused.contains(i) && !theirs.next().equals(bytes(assembler, encoder, lines.get(i)))) {
                differing.add(lines.get(i));
            }
        }
        assertThat(differing).isEmpty();
        return lines.size() - refused.size();
    }

    private static String bytes(Assembler assembler, Encoder encoder, String line) {
        try {
            return BYTES.formatHex(encoder.encode(assembler.assembleInline(line).getFirst()));
        } catch (AssemblyException fault) {
            return fault.getMessage();
        }
    }
}
