package wavesmith.isa;

import org.jspecify.annotations.Nullable;

/** Finds the first reason why a physical instruction cannot be encoded. The reasons are constants: failing is cheap. */
final class InstructionCheck {
    private static final int HALF_ADDRESSABLE_VGPRS = 128;
    private static final int SDWA_UNUSED_CHOICES = 3;

    private final Target target;
    private final Forms forms;
    private final OperandShapes shapes;

    InstructionCheck(Target target, Forms forms) {
        this.target = target;
        this.forms = forms;
        this.shapes = forms.shapes;
    }

    @Nullable
    String problem(Instruction instruction, Encoding encoding) {
        Opcode opcode = instruction.opcode;
        Form form = forms.of(opcode, encoding);
        if (!form.exists) {
            return target.has(opcode)
                    ? "the instruction does not have this encoding"
                    : "the target does not have this instruction";
        }
        if (((instruction.modifiers ^ opcode.defaultModifiers()) & ~form.modifiers) != 0) {
            return "a modifier is not allowed here";
        }
        String problem = operands(form, instruction, encoding);
        if (problem != null) {
            return problem;
        }
        if (instruction.isLiteralWide && !takesWideLiteral(instruction, encoding)) {
            return "a 64-bit literal is not allowed here";
        }
        if (encoding != Encoding.FIXED) {
            return vector(form, instruction, encoding);
        }
        return opcode.isScalarAlu() ? immediate(instruction) : MemoryCheck.problem(target, instruction);
    }

    private boolean takesWideLiteral(Instruction instruction, Encoding encoding) {
        boolean takes = target.has(Feature.WIDE_LITERALS) && (encoding == Encoding.E32 || encoding == Encoding.FIXED);
        for (int i = 0; i < instruction.sources.length; i++) {
            takes &= !Operand.isLiteral(instruction.sources[i])
                    || instruction.opcode.source(i).type().constantBits() == 64;
        }
        return takes;
    }

    /** Whether an opcode always has a literal of two words. */
    static boolean impliesWideLiteral(Opcode opcode) {
        return opcode.impliesLiteral() && opcode.def(0).type() == SlotType.F64;
    }

    /** Asks only what can differ between the plain encodings of a VALU instruction. */
    boolean suits(Instruction instruction, Encoding encoding) {
        Form form = forms.of(instruction.opcode, encoding);
        int suits =
                form.exists && ((instruction.modifiers ^ instruction.opcode.defaultModifiers()) & ~form.modifiers) == 0
                        ? 1
                        : 0;
        for (int i = 0; i < form.sourceKinds.length; i++) {
            suits &= form.sourceKinds[i] >> Operand.kind(instruction.sources[i]);
        }
        return suits != 0 && (!form.hasMaskOrHalf || narrow(instruction, encoding) == null);
    }

    private @Nullable String operands(Form form, Instruction instruction, Encoding encoding) {
        Opcode opcode = instruction.opcode;
        int[] defs = instruction.defs;
        int[] sources = instruction.sources;
        if (defs.length != form.defKinds.length
                || sources.length < form.sourceKinds.length
                || (sources.length > form.sourceKinds.length && opcode.format() != Format.MIMG)) {
            return "the number of operands is wrong";
        }
        int updated = opcode.updatedSource();
        for (int i = 1; updated >= 0 && i < defs.length; i++) {
            if (updated + i > sources.length || defs[i] != sources[updated + i - 1]) {
                return "a further result is not in the registers of the source that it updates";
            }
        }
        boolean isMemory = encoding == Encoding.FIXED && !opcode.isScalarAlu();
        for (int i = 0; i < defs.length; i++) {
            int width = isMemory && i == 0
                    ? MemoryShapes.resultWidth(target, opcode, instruction.modifiers)
                    : form.defWidths[i];
            boolean isKnown = width == form.defWidths[i] && shapes.isAmong(defs[i], form.shapes[i]);
            String problem = isKnown ? null : operand(defs[i], form.defKinds[i], width);
            if (problem != null) {
                return problem;
            }
        }
        for (int i = 0; i < sources.length; i++) {
            int slot = form.slotOf(i);
            boolean isKnown = shapes.isAmong(sources[i], form.shapes[defs.length + slot]);
            String problem = isKnown ? null : operand(sources[i], form.sourceKinds[slot], form.sourceWidths[slot]);
            if (problem != null) {
                return problem;
            }
        }
        return opcode.tiedSource() >= 0 && sources[opcode.tiedSource()] != defs[0]
                ? "the tied source is not the result's register"
                : null;
    }

    private @Nullable String operand(int operand, int kinds, int width) {
        int kind = Operand.kind(operand);
        if ((kinds >> kind & 1) == 0) {
            return switch (kind) {
                case Operand.NONE -> "an operand is missing";
                case Operand.SGPR -> "an SGPR is not allowed here";
                case Operand.VGPR -> "a VGPR is not allowed here";
                case Operand.AGPR -> "an AGPR is not allowed here";
                case Operand.LITERAL -> "a literal is not allowed here";
                default -> "a constant is not allowed here";
            };
        }
        if (!OperandCodes.exists(target, operand)) {
            return "the target has no such register";
        }
        if (kind != Operand.NONE && kind <= Operand.AGPR && !Operand.isNull(operand)) {
            if (Operand.width(operand) == 0 || (width != 0 && Operand.width(operand) != width)) {
                return "a register operand has the wrong width";
            }
            if ((Operand.number(operand) & (target.tupleAlignment(kind, Operand.width(operand)) - 1)) != 0) {
                return "a register tuple is not aligned";
            }
        }
        shapes.add(operand);
        return null;
    }

    private @Nullable String immediate(Instruction instruction) {
        if (instruction.opcode.has(Trait.WAIT)
                && instruction.sources.length > 0
                && target.has(Feature.WAITS_WITHOUT_REGISTER)
                && !Operand.isNull(instruction.sources[0])) {
            return "the register of a wait must be null";
        }
        if (instruction.opcode.has(Trait.BARRIER_NUMBER) && !isBarrierNumber(instruction.sources[0])) {
            return "the barrier's number must be an inline integer or M0";
        }
        Immediate immediate = instruction.opcode.immediate();
        Format format = instruction.opcode.format();
        int value = instruction.offset;
        if (immediate.isSigned()) {
            return value == (short) value ? null : "the immediate does not fit in 16 signed bits";
        }
        int bits = immediate == Immediate.NONE
                ? 0
                : immediate == Immediate.INDEX_MODE ? 4 : format == Format.SOP1 ? 8 : 16;
        return value >>> bits == 0 ? null : "the immediate is out of range";
    }

    private static boolean isBarrierNumber(int operand) {
        return operand == Operand.sgpr(Operand.M0, 1)
                || (Operand.isInline(operand) && Operand.number(operand) < InlineConstants.FIRST_FLOAT);
    }

    private @Nullable String vector(Form form, Instruction instruction, Encoding encoding) {
        Opcode opcode = instruction.opcode;
        int[] sources = instruction.sources;
        if (instruction.offset != 0) {
            return "the instruction has no immediate";
        }
        boolean laneInM0 = opcode.id() == Opcodes.V_WRITELANE_B32 && sources[1] == Operand.sgpr(Operand.M0, 1);
        if (!OperandRules.fitsConstantBus(
                form, source(sources, 0), laneInM0 ? 0 : source(sources, 1), source(sources, 2))) {
            return "it reads more SGPRs and literals than the constant bus carries";
        }
        String problem = encoding.isWide() || encoding == Encoding.WIDE_DUAL || !form.hasMaskOrHalf
                ? null
                : narrow(instruction, encoding);
        return problem != null || form.isOrdinary ? problem : unusual(instruction, encoding);
    }

    /** Whether {@link #unusual} has no rule for an opcode in an encoding. */
    static boolean isOrdinary(Opcode opcode, Encoding encoding) {
        return !(opcode.has(Trait.CROSS_LANE)
                || opcode.id() == Opcodes.V_CNDMASK_B16
                || opcode.has(Trait.TRANS)
                || impliesWideLiteral(opcode)
                || isPackedSingles(opcode)
                || encoding.isDpp16()
                || encoding == Encoding.SDWA
                || opcode.has(Trait.EARLY_CLOBBER)
                || opcode.has(Trait.MATRIX));
    }

    private static boolean isPackedSingles(Opcode opcode) {
        return opcode.has(Trait.PACKED) && opcode.def(0).type() == SlotType.PACKED_F32;
    }

    private static boolean selectsSecondSgpr(Instruction instruction) {
        boolean selects = false;
        for (int i = 0; i < instruction.sources.length; i++) {
            int source = instruction.sources[i];
            selects |= !Operand.isVgpr(source)
                    && !Operand.isConstant(source)
                    && Modifiers.has(instruction.modifiers, Modifiers.opSel(i) | Modifiers.opSelHi(i));
        }
        return selects;
    }

    private @Nullable String unusual(Instruction instruction, Encoding encoding) {
        Opcode opcode = instruction.opcode;
        if (impliesWideLiteral(opcode) && !instruction.isLiteralWide) {
            return "the literal must have 64 bits";
        }
        if (isPackedSingles(opcode) && target.has(Feature.PACKED_SCALARS_REPEAT) && selectsSecondSgpr(instruction)) {
            return "op_sel and op_sel_hi must be 0 for a source in SGPRs";
        }
        if (opcode.has(Trait.CROSS_LANE) && instruction.defs[0] == Operand.sgpr(Operand.M0, 1)) {
            return "a lane cannot be read into M0";
        }
        if (opcode.id() == Opcodes.V_CNDMASK_B16 && (selectsScalar(instruction, 0) || selectsScalar(instruction, 1))) {
            return "only a VGPR has a high half here";
        }
        if (opcode.has(Trait.TRANS) && Operand.overlap(instruction.defs[0], Operand.sgpr(Operand.EXEC_LO, 2))) {
            return "the result cannot go to EXEC";
        }
        if (encoding.isDpp16()) {
            return dpp(instruction);
        }
        if (encoding == Encoding.SDWA) {
            return sdwa(opcode, instruction.modifiers);
        }
        return opcode.has(Trait.EARLY_CLOBBER) || opcode.has(Trait.MATRIX) ? overlap(instruction) : null;
    }

    private static boolean selectsScalar(Instruction instruction, int source) {
        return Modifiers.has(instruction.modifiers, Modifiers.opSel(source))
                && !Operand.isVgpr(instruction.sources[source]);
    }

    private static int source(int[] sources, int index) {
        return index < sources.length ? sources[index] : Operand.NONE;
    }

    private @Nullable String narrow(Instruction instruction, Encoding encoding) {
        Opcode opcode = instruction.opcode;
        boolean ownMask =
                encoding == Encoding.SDWA && opcode.format() == Format.VOPC && !target.has(Feature.BASIC_SDWA);
        for (int i = 0; i < instruction.defs.length && !ownMask; i++) {
            if (!fitsNarrow(instruction, opcode.def(i), instruction.defs[i], Modifiers.OP_SEL_DEF)) {
                return narrowProblem(opcode.def(i));
            }
        }
        for (int i = 0; i < opcode.signature.untiedSources(); i++) {
            if (!fitsNarrow(instruction, opcode.source(i), instruction.sources[i], Modifiers.opSel(i))) {
                return narrowProblem(opcode.source(i));
            }
        }
        return null;
    }

    private boolean fitsNarrow(Instruction instruction, Slot slot, int operand, long select) {
        if (slot.isLaneMask()) {
            return operand == target.vcc() || operand == Operand.NONE;
        }
        if (!slot.type().isHalf() || !target.has(Feature.TRUE16)) {
            return true;
        }
        return Operand.isVgpr(operand)
                ? Operand.number(operand) % VgprBanks.SIZE < HALF_ADDRESSABLE_VGPRS
                : !Modifiers.has(instruction.modifiers, select);
    }

    private static String narrowProblem(Slot slot) {
        return slot.isLaneMask()
                ? "a lane mask must be VCC in this encoding"
                : "this encoding reaches only the halves of v0 to v127";
    }

    private @Nullable String dpp(Instruction instruction) {
        int control = Modifiers.get(instruction.modifiers, Modifiers.DPP_CONTROL);
        if (!DppControl.exists(target, control)) {
            return "the target does not have this DPP control";
        }
        return instruction.opcode.runsInWideUnit() && (control & ~15) != DppControl.ROW_SHARE
                ? "with DPP this instruction takes only "
                        + (target.has(Feature.DPP_ROW_SHARE) ? "row_share" : "row_newbcast")
                : null;
    }

    private static @Nullable String sdwa(Opcode opcode, long modifiers) {
        if ((opcode.has(Trait.WHOLE_RESULT) || opcode.tiedSource() >= 0)
                && Modifiers.get(modifiers, Modifiers.DST_SEL) != Modifiers.SELECT_DWORD) {
            return "the instruction cannot write part of its result";
        }
        boolean valid = Modifiers.get(modifiers, Modifiers.DST_SEL) <= Modifiers.SELECT_DWORD
                && Modifiers.get(modifiers, Modifiers.SRC0_SEL) <= Modifiers.SELECT_DWORD
                && Modifiers.get(modifiers, Modifiers.SRC1_SEL) <= Modifiers.SELECT_DWORD
                && Modifiers.get(modifiers, Modifiers.DST_UNUSED) < SDWA_UNUSED_CHOICES;
        return valid ? null : "an SDWA select is out of range";
    }

    private @Nullable String overlap(Instruction instruction) {
        Opcode opcode = instruction.opcode;
        int result = instruction.defs[0];
        int[] sources = instruction.sources;
        for (int i = 0; i < 2 && opcode.has(Trait.CHOSEN_FORMATS); i++) {
            if (Operand.width(sources[i]) != opcode.chosenWidth(instruction.modifiers, i)) {
                return "the widths of the matrices do not match their formats";
            }
        }
        if (opcode.has(Trait.SCALED) && !opcode.isMfma() && !hasScaleFormats(instruction)) {
            return "only matrices of 4-bit elements take scales other than E8M0, and two of them take the same";
        }
        int accumulator = opcode.accumulatorSource();
        if (accumulator >= 0
                && Operand.isRegister(sources[accumulator])
                && Operand.kind(sources[accumulator]) != Operand.kind(result)) {
            return "the result and the accumulator must both be VGPRs or both be AGPRs";
        }
        // Registers of one number may lie in different banks, which one instruction alone does not show.
        return target.addressableVgprs() <= VgprBanks.SIZE && OperandRules.overwritesSourceEarly(instruction)
                ? "the result overlaps a source"
                : null;
    }

    private static boolean hasScaleFormats(Instruction instruction) {
        long modifiers = instruction.modifiers;
        boolean isChosen = instruction.opcode.has(Trait.CHOSEN_FORMATS);
        boolean isTinyA = !isChosen || Opcode.chosenBits(modifiers, 0) == 4;
        boolean isTinyB = !isChosen || Opcode.chosenBits(modifiers, 1) == 4;
        int a = Modifiers.get(modifiers, Modifiers.SCALE_FORMAT_A);
        int b = Modifiers.get(modifiers, Modifiers.SCALE_FORMAT_B);
        return a <= (isTinyA ? 2 : 0) && b <= (isTinyB ? 2 : 0) && (a == b || !isTinyA || !isTinyB);
    }
}
