package wavesmith.emulator.check;

import org.jspecify.annotations.Nullable;
import wavesmith.emulator.execute.Step;
import wavesmith.emulator.state.Registers;
import wavesmith.isa.Encoding;
import wavesmith.isa.Format;
import wavesmith.isa.Generation;
import wavesmith.isa.Instruction;
import wavesmith.isa.Modifiers;
import wavesmith.isa.Opcodes;
import wavesmith.isa.Operand;
import wavesmith.isa.Target;
import wavesmith.isa.Trait;

/** The errata that one instruction meets by itself. */
public final class InstructionErrata {
    private final Errata errata;
    private final Target target;

    public InstructionErrata(Errata errata) {
        this.errata = errata;
        this.target = errata.target();
    }

    /** Returns whether an instruction spares the next one an erratum: a pair needs no interlock if the VALU is idle. */
    public static boolean shields(@Nullable Step previous) {
        return previous != null && AluCounter.VECTOR_WRITES_OF_VGPRS.isDrainedBy(previous);
    }

    /** Takes an instruction, and the one before it if that is known. */
    public void check(Step step, @Nullable Step previous) {
        Instruction instruction = step.instruction;
        if (instruction.partner != null) {
            checkIndependence(step, instruction, instruction.partner);
            if (!shields(previous)) {
                checkParity(step, instruction, instruction.partner);
            }
        } else if (step.isVectorAlu) {
            checkForm(step);
            checkSecondPass(step);
        } else if (step.opcode.format() == Format.MIMG) {
            int address = instruction.sources[Format.IMAGE_ADDRESS];
            if (Operand.number(address) % 2 != 0) {
                errata.report(Erratum.IMAGE_ALIGNMENT, step, name(address));
            }
        } else if (step.opcode.format() == Format.SMEM && instruction.offset < 0) {
            if (step.opcode.has(Trait.LOAD) && Registers.of(instruction.sources[1]).length == 0) {
                errata.report(Erratum.NEGATIVE_SCALAR_OFFSET, step);
            }
        } else if (step.opcode.format() == Format.SCRATCH && instruction.offset < 0) {
            checkNegativeScratchOffset(step);
        } else if (step.opcode.id() == Opcodes.DS_ORDERED_COUNT && instruction.defs[0] == instruction.sources[0]) {
            errata.report(Erratum.ORDERED_COUNT_OVERLAP, step);
        } else if (step.opcode.has(Trait.BRANCH) && instruction.offset == 0x3f) {
            errata.report(Erratum.BRANCH_DISTANCE, step);
        } else if (step.opcode.format() == Format.FLAT && instruction.offset != 0) {
            errata.report(Erratum.FLAT_OFFSET, step);
        } else if (step.opcode.id() == Opcodes.S_SET_INST_PREFETCH_DISTANCE) {
            errata.report(Erratum.PREFETCH_HANG, step);
        }
    }

    /** Finds the errata at the end of a wave's VGPRs. */
    public void checkRoom(Step step, Allocation allocation) {
        Instruction instruction = step.instruction;
        int vgprs = allocation.vgprs();
        if (instruction.partner != null && Operand.width(instruction.defs[0]) > 1) {
            for (int source : instruction.partner.sources) {
                if (source == Operand.vgpr(vgprs - 1, 1)) {
                    errata.report(Erratum.WIDE_PAIR, step, name(source));
                }
            }
        } else if (isWideShift(step)) {
            if (vgprs % target.vgprAllocationGranule() == 0 && instruction.sources[0] == Operand.vgpr(vgprs - 1, 1)) {
                errata.report(Erratum.SHIFT64_AMOUNT, step);
            }
        } else if (step.opcode.has(Trait.GATHER) && Modifiers.has(instruction.modifiers, Modifiers.D16)) {
            int last = Operand.number(instruction.defs[0]) + 3;
            if (last >= vgprs) {
                errata.report(Erratum.GATHER16_WIDTH, step, last);
            }
        }
    }

    private void checkParity(Step step, Instruction x, Instruction y) {
        for (int i = 0; i < Math.min(2, Math.min(x.sources.length, y.sources.length)); i++) {
            int first = x.sources[i];
            int second = y.sources[i];
            if (Operand.isVgpr(first)
                    && Operand.isVgpr(second)
                    && Operand.number(first) % 2 == Operand.number(second) % 2) {
                errata.report(Erratum.PAIR_PARITY, step, name(first), name(second));
            }
        }
    }

    private void checkIndependence(Step step, Instruction x, Instruction y) {
        for (int source : y.sources) {
            if (Operand.overlap(x.defs[0], source)) {
                errata.report(Erratum.PAIR_OVERWRITE, step, name(source));
                if (Operand.width(x.defs[0]) > 1) {
                    errata.report(Erratum.WIDE_PAIR, step, name(source));
                }
            }
        }
    }

    private void checkForm(Step step) {
        Instruction instruction = step.instruction;
        int id = step.opcode.id();
        if (instruction.encoding.isDpp() && reversesAfterDpp(step)) {
            errata.report(Erratum.REVERSED_DPP, step);
        } else if (instruction.encoding == Encoding.E32
                && (id == Opcodes.V_CVT_F32_FP8 || id == Opcodes.V_CVT_F32_BF8)) {
            errata.report(Erratum.BYTE_FLOAT_ENCODING, step);
        } else if (id == Opcodes.V_PK_FMA_F32 && (instruction.modifiers & Modifiers.OP_SEL) == Modifiers.opSel(1)) {
            errata.report(Erratum.PACKED_FMA, step);
        } else if (step.opcode.name().startsWith("v_cvt_scalef32_sr_pk_fp4")) {
            for (int i = 0; i < step.opcode.tiedSource(); i++) {
                if (Operand.overlap(instruction.defs[0], instruction.sources[i])) {
                    errata.report(Erratum.NIBBLE_OVERLAP, step, name(instruction.defs[0]));
                }
            }
        }
    }

    /** Floating-point subtraction negates a source instead, and is not affected. */
    private boolean reversesAfterDpp(Step step) {
        return switch (step.stem) {
            case "subrev", "subrev_nc", "subrev_co", "subrev_co_ci" ->
                !step.opcode.name().contains("_f");
            case "lshlrev", "lshrrev", "ashrrev" -> !target.generation().atLeast(Generation.GFX11);
            default -> false;
        };
    }

    /** The first pass writes the low half of a lane mask. Of a mask that is a source, the second reads only the high half. */
    private void checkSecondPass(Step step) {
        if (target.waveSize() != 64) {
            return;
        }
        int[] defs = step.instruction.defs;
        for (int i = 0; i < defs.length; i++) {
            if (step.opcode.def(i).isLaneMask() && Registers.of(defs[i]).length > 0) {
                requireUnread(step, Registers.first(defs[i]));
            }
        }
        if (step.opcode.has(Trait.WRITES_EXEC)) {
            requireUnread(step, Operand.EXEC_LO);
        }
    }

    private void requireUnread(Step step, int register) {
        int[] sources = step.instruction.sources;
        for (int i = 0; i < sources.length; i++) {
            if (!step.opcode.source(i).isLaneMask() && Registers.contains(sources[i], register)) {
                errata.report(Erratum.WAVE64_SCALAR, step, Registers.name(register));
            }
        }
    }

    private void checkNegativeScratchOffset(Step step) {
        Instruction instruction = step.instruction;
        if (Registers.of(instruction.sources[1]).length > 0) {
            errata.report(Erratum.NEGATIVE_SCRATCH_OFFSET, step);
        } else if (Operand.isVgpr(instruction.sources[0]) && instruction.offset % 4 != 0) {
            errata.report(Erratum.UNALIGNED_SCRATCH_OFFSET, step);
        }
    }

    private static boolean isWideShift(Step step) {
        return switch (step.opcode.id()) {
            case Opcodes.V_LSHLREV_B64, Opcodes.V_LSHRREV_B64, Opcodes.V_ASHRREV_I64 -> true;
            default -> false;
        };
    }

    private static String name(int operand) {
        return Registers.name(Registers.first(operand));
    }
}
