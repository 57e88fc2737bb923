package wavesmith.isa;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Holds each stencil to the rules and the encoder that it stands in for, on instructions that are legal or nearly so. */
class StencilTest {
    private static final int SAMPLES = 150;
    private static final int[] EDGE_NUMBERS = {0, 1, 2, 101, 102, 105, 106, 107, 124, 125, 126, 127, 128, 254, 255, 256
    };
    private static final int[] EDGE_OFFSETS = {1, 15, 16, 255, 256, 32767, 32768, 65535, 65536, -1, -32768, -32769};

    private final Random random = new Random(1);

    @ParameterizedTest
    @CsvSource({"gfx900, 64", "gfx908, 64", "gfx950, 64", "gfx1030, 32", "gfx1100, 32", "gfx1100, 64", "gfx1201, 32"})
    void everyVerdictAndEveryBitIsThatOfTheFullRules(String name, int waveSize) {
        Target target = Target.named(name).withWaveSize(waveSize);
        InstructionCheck check = new InstructionCheck(target, target.forms());
        Encoder encoder = new Encoder(target);
        int legal = 0;
        int illegal = 0;
        for (Form form : formsWithStencils(target)) {
            for (int i = 0; i < SAMPLES && form.stencil != null; i++) {
                Instruction instruction = draw(target, form);
                int words = form.stencil.measure(instruction);
                String problem = check.problem(instruction, form.encoding);
                if (words > 0) {
                    legal++;
                    assertThat(problem).as("%s", instruction).isNull();
                    compareWords(encoder, instruction);
                } else if (words == Stencil.ILLEGAL) {
                    illegal++;
                    assertThat(problem).as("%s", instruction).isNotNull();
                }
            }
        }
        assertThat(legal).isGreaterThan(10_000);
        assertThat(illegal).isGreaterThan(10_000);
    }

    private static void compareWords(Encoder encoder, Instruction instruction) {
        if (instruction.encoding != Encoding.DUAL) {
            int[] expected = new int[Encoder.MAX_WORDS];
            int[] actual = new int[Encoder.MAX_WORDS];
            assertThat(encoder.encode(instruction, actual, 1))
                    .isEqualTo(encoder.encodeByFields(instruction, expected, 1));
            assertThat(actual).as("%s", instruction).isEqualTo(expected);
        }
    }

    private static List<Form> formsWithStencils(Target target) {
        List<Form> forms = new ArrayList<>();
        for (int id = 0; id < Opcode.count(); id++) {
            for (Encoding encoding : Encoding.values()) {
                if (target.has(Opcode.of(id), encoding)) {
                    forms.add(target.forms().of(Opcode.of(id), encoding));
                }
            }
        }
        forms.removeIf(form -> form.stencil == null);
        return forms;
    }

    private Instruction draw(Target target, Form form) {
        Instruction instruction = new Instruction(form.opcode).withEncoding(form.encoding);
        for (int i = 0; i < instruction.defs.length; i++) {
            instruction.defs[i] = operand(target, form.defKinds[i], form.defWidths[i]);
        }
        for (int i = 0; i < instruction.sources.length; i++) {
            boolean staysTied = i == form.opcode.tiedSource() && !isRare();
            instruction.sources[i] =
                    staysTied ? instruction.defs[0] : operand(target, form.sourceKinds[i], form.sourceWidths[i]);
        }
        instruction.modifiers ^= random.nextBoolean() ? 0 : random.nextLong() & form.modifiers;
        instruction.modifiers ^= isRare() ? 1L << random.nextInt(Long.SIZE) : 0;
        boolean hasOffset = isRare() || form.opcode.immediate() != Immediate.NONE;
        instruction.offset = hasOffset ? EDGE_OFFSETS[random.nextInt(EDGE_OFFSETS.length)] : 0;
        return instruction.withLiteral(random.nextInt());
    }

    private int operand(Target target, int kinds, int slotWidth) {
        int kind;
        do {
            kind = random.nextInt(Operand.SPECIAL + 1);
        } while ((kinds >> kind & 1) == 0 && random.nextInt(40) != 0);
        int number = random.nextBoolean() ? EDGE_NUMBERS[random.nextInt(EDGE_NUMBERS.length)] : random.nextInt(100);
        int width = isRare() || slotWidth == 0 ? 1 + random.nextInt(4) : slotWidth;
        return switch (kind) {
            case Operand.NONE -> Operand.NONE;
            case Operand.INLINE -> Operand.inlineCode(128 + random.nextInt(128));
            case Operand.LITERAL -> Operand.LITERAL_MARKER;
            case Operand.SPECIAL -> Operand.special(Operand.SHARED_BASE + random.nextInt(20));
            default ->
                kind == Operand.SGPR && random.nextInt(3) == 0 ? target.vcc() : Operand.register(kind, number, width);
        };
    }

    private boolean isRare() {
        return random.nextInt(10) == 0;
    }
}
