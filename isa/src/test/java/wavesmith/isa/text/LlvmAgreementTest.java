package wavesmith.isa.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import wavesmith.isa.Decoder;
import wavesmith.isa.Encoder;
import wavesmith.isa.Generation;
import wavesmith.isa.Instruction;
import wavesmith.isa.Modifiers;
import wavesmith.isa.Operand;
import wavesmith.isa.Target;
import wavesmith.isa.VgprBanks;
import wavesmith.testing.LlvmTool;

/** Every opcode, in every encoding, with random operands and modifiers, against llvm-mc in both directions. */
class LlvmAgreementTest {
    private static final int SAMPLES = Integer.getInteger("wavesmith.samples", 2);
    private static final long SEED = Long.getLong("wavesmith.seed", 1);
    private static final HexFormat BYTES = HexFormat.ofDelimiter(",").withPrefix("0x");
    private static final Pattern ENCODED = Pattern.compile("\t(.*?) *; encoding: \\[(.*)]");
    private static final Pattern REFUSED = Pattern.compile("<stdin>:(\\d+):\\d+: error");

    private static final Pattern HIGH_REGISTER = Pattern.compile("/\\*v\\[?(\\d+)");

    private record Sample(String text, String bytes) {}

    static List<Target> targets() {
        return RandomInstructions.oneOfEachInstructionSet();
    }

    @ParameterizedTest
    @MethodSource("targets")
    void llvmAssemblesOurTextToOurBytes(Target target) {
        List<Sample> ours = samples(target, new RandomInstructions(target, SEED).everyForm(SAMPLES));
        LlvmTool.Result result = assemble(target, ours);
        assertThat(result.errors().lines().limit(30)).isEmpty();
        List<Sample> theirs = read(result.text());
        assertThat(theirs).hasSameSizeAs(ours);
        assertThat(IntStream.range(0, ours.size())
                        .filter(i -> !ours.get(i).bytes.equals(theirs.get(i).bytes))
                        .mapToObj(i -> "\n" + ours.get(i) + " against " + theirs.get(i).bytes)
                        .limit(30))
                .isEmpty();
    }

    /** LLVM 23 fills the fields of absent sources with other bits, so its bytes are compared by what they mean. */
    @ParameterizedTest
    @ValueSource(ints = {32, 64})
    void llvm23AssemblesOurTextForGfx1170(int waveSize) {
        Target target = Target.named("gfx1170").withWaveSize(waveSize);
        List<Instruction> instructions = new RandomInstructions(target, SEED).everyForm(SAMPLES);
        // It takes only 16 bits for this one's literal.
        instructions.removeIf(
                each -> each.opcode.name().startsWith("v_cvt_pk_f32_") && Operand.isLiteral(each.sources[0]));
        List<Sample> ours = samples(target, instructions);
        String options =
                "-cc1as -triple amdgcn-amd-amdhsa -target-cpu gfx1170 -filetype asm -show-encoding -o - -target-feature";
        List<Sample> theirs =
                read(LlvmTool.CLANG_23.text(text(ours), (options + " +wavefrontsize" + waveSize).split(" ", -1)));
        Decoder decoder = new Decoder(target);
        assertThat(samples(
                        target,
                        theirs.stream()
                                .map(each -> decoder.decode(BYTES.parseHex(each.bytes), 0))
                                .toList()))
                .isEqualTo(ours);
    }

    /** The texts may differ only where LLVM's own does not give the bytes back. */
    @ParameterizedTest
    @MethodSource("targets")
    void llvmDisassemblesOurBytesToOurText(Target target) {
        assumeTrue(target.generation().atLeast(Generation.GFX8), "LLVM has no disassembler for gfx6 and gfx7");
        List<Instruction> instructions = new RandomInstructions(target, SEED + 1).everyForm(SAMPLES);
        // For gfx12 its disassembler does not know the high halves of the 32-bit encodings, nor the moves of halves.
        instructions.removeIf(each -> target.generation() == Generation.GFX12
                && ((!each.encoding.isWide() && Modifiers.has(each.modifiers, Modifiers.OP_SEL))
                        || each.opcode.name().matches("v_(mov|swap)_b16")));
        // For these it leaves out the encoding's suffix, the half of the result, or digits of a constant.
        instructions.removeIf(each -> each.opcode.name().matches("v_cvt_(pk_)?f16_(fp|bf)8|v_perm_pk16.*"));
        List<Sample> ours = samples(target, instructions);
        String input = ours.stream().map(sample -> "[" + sample.bytes + "]\n").collect(Collectors.joining());
        List<Sample> theirs = read(mc(target, input, "--disassemble").text());
        assertThat(theirs).hasSameSizeAs(ours);
        List<Sample> differing = new ArrayList<>();
        for (int i = 0; i < ours.size(); i++) {
            if (!theirs.get(i).text.equals(ours.get(i).text)) {
                differing.add(new Sample(theirs.get(i).text, ours.get(i).bytes));
            }
        }
        assertThat(differing.size()).isLessThan(ours.size() / 10);
        assertThat(faithful(target, differing)).isEmpty();
    }

    /** The compiler and the emulator share {@link VgprBanks}, so only LLVM can tell which bank serves which operand. */
    @ParameterizedTest
    @ValueSource(ints = {0b11_10_01_00, 0b00_01_10_11})
    void llvmFindsEachOperandInTheSameBank(int banks) {
        Target target = Target.named("gfx1250");
        List<Instruction> instructions = new RandomInstructions(target, SEED).everyForm(SAMPLES);
        instructions.removeIf(each -> VgprBanks.fields(each) == 0);
        Printer printer = new Printer(target);
        List<String> ours = instructions.stream()
                .map(each -> printer.print(VgprBanks.resolve(each, banks)))
                .toList();
        // Where LLVM cannot decode a word, it takes the next ones for another instruction.
        String source = ours.stream()
                .map(text -> "s_set_vgpr_msb " + banks + "\n" + text + "\ns_nop 0\ns_nop 0\ns_nop 0\n")
                .collect(Collectors.joining());
        byte[] object = LlvmTool.MC.bytes(
                source.getBytes(UTF_8),
                "-triple=amdgcn-amd-amdhsa",
                "-mcpu=gfx1250",
                "-mattr=+real-true16",
                "-filetype=obj");
        List<String> theirs = Pattern.compile("s_set_vgpr_msb .*\n(.*)")
                .matcher(LlvmTool.OBJDUMP.text(object, "-d", "-"))
                .results()
                .map(match -> match.group(1))
                .toList();
        assertThat(theirs).hasSameSizeAs(instructions);
        assertThat(theirs).filteredOn(line -> line.contains(".long")).hasSizeLessThan(theirs.size() / 20);
        assertThat(IntStream.range(0, ours.size())
                        .filter(i -> !theirs.get(i).contains(".long"))
                        .filter(i -> !highBanks(ours.get(i)).equals(highBanks(theirs.get(i))))
                        .mapToObj(i -> "\n" + ours.get(i) + " against " + theirs.get(i)))
                .isEmpty();
    }

    private static List<Integer> highBanks(String line) {
        return HIGH_REGISTER
                .matcher(line)
                .results()
                .map(match -> Integer.parseInt(match.group(1)) / VgprBanks.SIZE)
                .toList();
    }

    /** The samples whose text LLVM assembles to their bytes. */
    private static List<Sample> faithful(Target target, List<Sample> samples) {
        LlvmTool.Result result = mc(target, text(samples));
        Set<Integer> refused = REFUSED.matcher(result.errors())
                .results()
                .map(match -> Integer.parseInt(match.group(1)) - 1)
                .collect(Collectors.toSet());
        List<Sample> assembled = new ArrayList<>(read(result.text()));
        List<Sample> faithful = new ArrayList<>();
        for (int i = 0; i < samples.size(); i++) {
            if (!refused.contains(i) && assembled.removeFirst().bytes.equals(samples.get(i).bytes)) {
                faithful.add(samples.get(i));
            }
        }
        return faithful;
    }

    private static List<Sample> samples(Target target, List<Instruction> instructions) {
        Printer printer = new Printer(target);
        Encoder encoder = new Encoder(target);
        return instructions.stream()
                .map(each -> new Sample(printer.print(each), BYTES.formatHex(encoder.encode(each))))
                .toList();
    }

    private static LlvmTool.Result assemble(Target target, List<Sample> samples) {
        return target.generation() == Generation.GFX12
                ? mc(target, text(samples), "-mattr=+real-true16")
                : mc(target, text(samples));
    }

    private static String text(List<Sample> samples) {
        return samples.stream().map(sample -> sample.text + "\n").collect(Collectors.joining());
    }

    private static LlvmTool.Result mc(Target target, String input, String... options) {
        List<String> arguments = new ArrayList<>(List.of(options));
        arguments.addAll(List.of(
                "-triple=amdgcn-amd-amdhsa",
                "-mcpu=" + target,
                "-mattr=+wavefrontsize" + target.waveSize(),
                "-show-encoding"));
        return LlvmTool.MC.run(input, arguments.toArray(String[]::new));
    }

    private static List<Sample> read(String output) {
        return ENCODED.matcher(output)
                .results()
                .map(match -> new Sample(match.group(1).replace("  ", " "), match.group(2)))
                .toList();
    }
}
