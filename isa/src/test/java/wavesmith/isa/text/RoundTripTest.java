package wavesmith.isa.text;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import wavesmith.isa.AssemblyException;
import wavesmith.isa.Decoder;
import wavesmith.isa.Encoder;
import wavesmith.isa.Instruction;
import wavesmith.isa.IsaException;
import wavesmith.isa.Target;

/** The encoder, decoder, printer and parser undo each other. This needs no outside tool. */
class RoundTripTest {
    static List<Target> targets() {
        return RandomInstructions.oneOfEachInstructionSet();
    }

    @ParameterizedTest
    @MethodSource("targets")
    void everyFormSurvivesBytesAndText(Target target) {
        Encoder encoder = new Encoder(target);
        Decoder decoder = new Decoder(target);
        Printer printer = new Printer(target);
        Assembler assembler = new Assembler(target);
        for (Instruction instruction : new RandomInstructions(target, 3).everyForm(1)) {
            String text = printer.print(instruction);
            byte[] bytes = encoder.encode(instruction);
            assertSame(decoder.decode(bytes, 0), instruction, text);
            assertThat(decoder.size()).as(text).isEqualTo(bytes.length).isEqualTo(encoder.size(instruction));
            assertSame(assembler.assembleInline(text).getFirst(), instruction, text);
        }
    }

    private static void assertSame(Instruction actual, Instruction expected, String text) {
        assertThat(fields(actual)).as(text).isEqualTo(fields(expected));
    }

    private static String fields(Instruction instruction) {
        return instruction == null
                ? ""
                : List.of(
                                instruction.opcode,
                                instruction.encoding,
                                Arrays.toString(instruction.defs),
                                Arrays.toString(instruction.sources),
                                instruction.modifiers,
                                instruction.offset,
                                instruction.literal)
                        + fields(instruction.partner);
    }

    @ParameterizedTest
    @MethodSource("targets")
    void damagedCodeIsRefusedOrDecodesToSomethingPrintable(Target target) {
        Encoder encoder = new Encoder(target);
        Decoder decoder = new Decoder(target);
        Printer printer = new Printer(target);
        Random random = new Random(4);
        int refused = 0;
        for (Instruction instruction : new RandomInstructions(target, 4).everyForm(1)) {
            byte[] bytes = encoder.encode(instruction);
            bytes[random.nextInt(bytes.length)] = (byte) random.nextInt();
            Instruction decoded;
            try {
                decoded = decoder.decode(bytes, 0);
            } catch (IsaException _) {
                refused++;
                continue;
            }
            assertSame(decoder.decode(encoder.encode(decoded), 0), decoded, printer.print(decoded));
        }
        assertThat(refused).isPositive();
    }

    @ParameterizedTest
    @MethodSource("targets")
    void damagedTextIsAssembledOrGetsALocatedError(Target target) {
        Printer printer = new Printer(target);
        Assembler assembler = new Assembler(target);
        Random random = new Random(5);
        String noise = "[](),:|-09.vsa \"@x";
        for (Instruction instruction : new RandomInstructions(target, 5).everyForm(1)) {
            StringBuilder text = new StringBuilder(printer.print(instruction));
            int at = random.nextInt(text.length());
            text.replace(at, at + random.nextInt(4), String.valueOf(noise.charAt(random.nextInt(noise.length()))));
            try {
                assertThat(assembler.assembleInline(text.toString()))
                        .as("%s", text)
                        .hasSizeLessThan(2);
            } catch (AssemblyException e) {
                assertThat(e.column()).as("%s", text).isBetween(1, text.length() + 1);
            }
        }
    }
}
