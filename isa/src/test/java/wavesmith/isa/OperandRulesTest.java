package wavesmith.isa;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static wavesmith.isa.Operand.sgpr;
import static wavesmith.isa.Operand.vgpr;

import org.junit.jupiter.api.Test;

class OperandRulesTest {
    private static final Target RDNA = Target.named("gfx1100");
    private static final Target CDNA = Target.named("gfx942");
    private static final long V = OperandRules.register(Operand.VGPR, 1);
    private static final long S1 = OperandRules.register(Operand.SGPR, 1);
    private static final long S2 = OperandRules.register(Operand.SGPR, 2);
    private static final long S3 = OperandRules.register(Operand.SGPR, 3);

    private final OperandRules rdna = new OperandRules(RDNA);
    private final OperandRules cdna = new OperandRules(CDNA);

    private long constant(int opcode, long bits) {
        return rdna.constant(Opcode.of(opcode).source(0), bits);
    }

    private static boolean wide(OperandRules rules, int opcode, long a, long b, long c) {
        return rules.isLegal(Opcode.of(opcode), Encoding.E64, a, b, c);
    }

    @Test
    void twoEqualHalvesAreNoConstantOf64Bits() {
        assertThat(constant(Opcodes.V_CMP_EQ_U64, 0x0000000100000001L)).isZero();
        assertThat(constant(Opcodes.V_CMP_EQ_U64, -1)).isEqualTo(Operand.inlineInteger(-1));
        assertThat(OperandRules.operand(constant(Opcodes.V_CMP_EQ_U64, 0xffffffffL)))
                .isEqualTo(Operand.LITERAL_MARKER);
        assertThat(constant(Opcodes.V_CMP_EQ_U64, -100)).isZero();
        assertThat(constant(Opcodes.V_CMP_EQ_I64, 0xffffffffL)).isZero();
    }

    @Test
    void aDoubleLiteralIsItsHighWord() {
        assertThat(OperandRules.literal(constant(Opcodes.V_ADD_F64, Double.doubleToLongBits(3))))
                .isEqualTo(0x40080000);
        assertThat(constant(Opcodes.V_ADD_F64, Double.doubleToLongBits(0.1))).isZero();
    }

    @Test
    void aPackedConstantKeepsBothHalves() {
        assertThat(Operand.isInline(OperandRules.operand(constant(Opcodes.V_PK_ADD_F16, 0x00003c00))))
                .isTrue();
        assertThat(OperandRules.literal(constant(Opcodes.V_PK_ADD_F16, 0x3c003c00)))
                .isEqualTo(0x3c003c00);
        assertThat(OperandRules.literal(constant(Opcodes.V_PK_ADD_U16, 0x0000ffff)))
                .isEqualTo(0xffff);
    }

    @Test
    void everyInlineConstantIsFoundFromItsValue() {
        for (SlotType type :
                new SlotType[] {SlotType.F16, SlotType.BF16, SlotType.B32, SlotType.F64, SlotType.PACKED_F16}) {
            for (int code = 0; code < 256; code++) {
                if (InlineConstants.isCode(code)) {
                    int operand = Operand.inlineCode(code);
                    assertThat(InlineConstants.find(type, InlineConstants.value(type, operand)))
                            .isEqualTo(operand);
                }
            }
        }
    }

    @Test
    void theConstantBusCountsEachValueOnce() {
        long literal = constant(Opcodes.V_FMA_F32, 1234);
        assertThat(wide(cdna, Opcodes.V_FMA_F32, S1, S1, V)).isTrue();
        assertThat(wide(cdna, Opcodes.V_FMA_F32, S1, S2, V)).isFalse();
        assertThat(wide(cdna, Opcodes.V_FMA_F32, literal, V, V)).isFalse();
        assertThat(wide(rdna, Opcodes.V_FMA_F32, S1, literal, literal)).isTrue();
        assertThat(wide(rdna, Opcodes.V_FMA_F32, S1, S2, literal)).isFalse();
        assertThat(wide(rdna, Opcodes.V_FMA_F32, S1, S2, S3)).isFalse();
        assertThat(wide(rdna, Opcodes.V_FMA_F32, V, literal, constant(Opcodes.V_FMA_F32, 1235)))
                .isFalse();
        assertThat(wide(rdna, Opcodes.V_FMA_F32, V, literal, OperandRules.unknownLiteral(1234)))
                .isFalse();
    }

    @Test
    void masksImpliedReadsAndWideShiftsNarrowTheBus() {
        assertThat(wide(cdna, Opcodes.V_CNDMASK_B32, S1, V, S2)).isFalse();
        assertThat(wide(cdna, Opcodes.V_DIV_FMAS_F32, S1, V, V)).isFalse();
        assertThat(wide(rdna, Opcodes.V_DIV_FMAS_F32, S1, V, V)).isTrue();
        assertThat(wide(rdna, Opcodes.V_LSHLREV_B64, S1, S2, 0)).isFalse();
    }

    @Test
    void anIntegerInstructionTakesNoNegation() {
        for (int opcode : new int[] {Opcodes.V_PK_ADD_U16, Opcodes.V_ADD_NC_U32, Opcodes.V_DOT4_U32_U8}) {
            assertThat(rdna.allowedModifiers(Opcode.of(opcode), Encoding.E64) & (Modifiers.NEG | Modifiers.NEG_HI))
                    .isZero();
        }
    }

    @Test
    void onGfx12NewCodeSelectsOnlyTheHalvesThatLlvmCanRead() {
        OperandRules rules = new OperandRules(Target.named("gfx1201"));
        Opcode convert = Opcode.of(Opcodes.V_CVT_F32_F16);
        assertThat(rules.encodableModifiers(convert, Encoding.E64) & Modifiers.OP_SEL)
                .isEqualTo(Modifiers.opSel(0));
        assertThat(rules.allowedModifiers(convert, Encoding.E64) & Modifiers.OP_SEL)
                .isZero();
        assertThat(rules.allowedModifiers(Opcode.of(Opcodes.V_FMA_F16), Encoding.E64) & Modifiers.OP_SEL)
                .isEqualTo(Modifiers.OP_SEL);
    }

    @Test
    void theShortEncodingNeedsVccAVectorSecondSourceAndLowHalves() {
        assertThat(rdna.fits(Instruction.of(Opcodes.V_CMP_LT_F32, RDNA.vcc(), sgpr(0, 1), vgpr(1, 1)), Encoding.E32))
                .isTrue();
        assertThat(rdna.fits(Instruction.of(Opcodes.V_CMP_LT_F32, sgpr(2, 1), sgpr(0, 1), vgpr(1, 1)), Encoding.E32))
                .isFalse();
        assertThat(rdna.fits(Instruction.of(Opcodes.V_ADD_F32, vgpr(0, 1), vgpr(1, 1), sgpr(0, 1)), Encoding.E32))
                .isFalse();
        Instruction high = Instruction.of(Opcodes.V_ADD_F16, vgpr(200, 1), vgpr(1, 1), vgpr(2, 1));
        assertThat(rdna.fits(high, Encoding.E32)).isFalse();
        assertThat(cdna.fits(high, Encoding.E32)).isTrue();
    }

    @Test
    void swappingSourcesSwapsTheirModifiersAndTheOpcode() {
        assertThat(Modifiers.swapSources(
                        Modifiers.neg(0) | Modifiers.opSel(1) | Modifiers.abs(2) | Modifiers.CLAMP, Encoding.E64))
                .isEqualTo(Modifiers.neg(1) | Modifiers.opSel(0) | Modifiers.abs(2) | Modifiers.CLAMP);
        assertThat(Modifiers.swapSources(Modifiers.of(Modifiers.SRC0_SEL, 5), Encoding.SDWA))
                .isEqualTo(Modifiers.of(Modifiers.SRC1_SEL, 5));
        assertThat(Opcode.of(Opcodes.V_CMP_NLE_F32).swapped()).isSameAs(Opcode.of(Opcodes.V_CMP_NGE_F32));
        assertThat(Opcode.of(Opcodes.V_LSHLREV_B64).swapped()).isNull();
        for (int id = 0; id < Opcode.count(); id++) {
            Opcode twin = Opcode.of(id).swapped();
            if (twin != null) {
                assertThat(twin.swapped()).isSameAs(Opcode.of(id));
                assertThat(twin.source(0)).as(twin.name()).isEqualTo(twin.source(1));
            }
        }
    }

    @Test
    void theEncoderRefusesWhatItCannotEncodeExactly() {
        Encoder encoder = new Encoder(CDNA);
        Instruction load = Instruction.of(Opcodes.GLOBAL_LOAD_B32, vgpr(0, 1), vgpr(2, 2));
        assertThat(encoder.encode(load.withOffset(4095))).hasSize(8);
        assertThatThrownBy(() -> encoder.encode(load.withOffset(4096)))
                .hasMessage("global_load_b32: the offset is out of range");
        assertThatThrownBy(() -> encoder.encode(Instruction.of(Opcodes.S_BRANCH).withOffset(0x8000)))
                .hasMessageContaining("16 signed bits");
        assertThatThrownBy(() -> encoder.encode(
                        Instruction.of(Opcodes.V_FMAC_F32, vgpr(0, 1), vgpr(1, 1), vgpr(2, 1), vgpr(3, 1))))
                .hasMessageContaining("tied");
    }

    @Test
    void anOperandThatWasLegalElsewhereIsCheckedAgain() {
        int pair = Operand.vgpr(2, 2);
        int scalar = Operand.sgpr(4, 1);
        assertThat(rdna.problem(Instruction.of(Opcodes.V_ADD_F64, pair, pair, pair)))
                .isNull();
        Instruction sum = Instruction.of(Opcodes.V_ADD_F32, Operand.vgpr(2, 1), scalar, scalar);
        assertThat(rdna.problem(sum)).isNull();
        assertThat(rdna.fits(sum, Encoding.E32)).isFalse();
        sum.defs[0] = pair;
        assertThat(rdna.problem(sum)).isEqualTo("a register operand has the wrong width");
    }
}
