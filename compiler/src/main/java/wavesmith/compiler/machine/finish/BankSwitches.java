package wavesmith.compiler.machine.finish;

import static wavesmith.isa.Opcodes.S_GETREG_B32;
import static wavesmith.isa.Opcodes.S_NOP;
import static wavesmith.isa.Opcodes.S_SET_VGPR_MSB;

import wavesmith.compiler.object.code.CodeBlock;
import wavesmith.compiler.object.code.CodeFunction;
import wavesmith.compiler.object.code.Marks;
import wavesmith.isa.Instruction;
import wavesmith.isa.Opcode;
import wavesmith.isa.Operand;
import wavesmith.isa.Trait;
import wavesmith.isa.VgprBanks;

/**
 * Sets the {@linkplain VgprBanks banks} in which each instruction finds its VGPRs. A switch serves as many of the next
 * instructions as agree with each other. Blocks start and end in the first banks, as calls and returns must.
 */
public final class BankSwitches {
    private final CodeBlock block;
    private final BlockEdit edit;
    private int mode;

    private BankSwitches(CodeBlock block) {
        this.block = block;
        this.edit = new BlockEdit(block);
    }

    public static void run(CodeFunction function) {
        boolean usesBanks = function.registers(Operand.VGPR) > VgprBanks.SIZE;
        for (CodeBlock block : function.layout()) {
            new BankSwitches(block).rewrite(usesBanks);
        }
    }

    private void rewrite(boolean usesBanks) {
        boolean isSetByAssembly = false;
        for (int i = 0; i < block.size(); i++) {
            Instruction instruction = block.get(i);
            if (instruction.opcode.id() == S_SET_VGPR_MSB) {
                mode = instruction.offset & VgprBanks.MODE_BITS;
                isSetByAssembly = true;
            } else if (!isSetByAssembly || !Marks.has(instruction, Marks.INLINE_ASSEMBLY) || wanted(instruction) != 0) {
                isSetByAssembly = false;
                if ((usesBanks || mode != 0) && (mode & fields(instruction)) != wanted(instruction)) {
                    switchAt(i);
                }
            }
            if (StateHazards.writesMode(instruction)) {
                // Whichever field it names, it sets the banks too, and a switch must not directly follow it.
                edit.at(i + 1).add(Instruction.of(S_NOP));
                edit.add(Instruction.of(S_SET_VGPR_MSB));
                mode = 0;
            }
        }
        if (mode != 0) {
            switchAt(block.size());
        }
        edit.apply();
    }

    private void switchAt(int index) {
        int next = 0;
        int settled = 0;
        for (int i = index; i < block.size() && settled != VgprBanks.MODE_BITS; i++) {
            int fields = fields(block.get(i));
            int wanted = wanted(block.get(i));
            if (((next ^ wanted) & fields & settled) != 0) {
                break;
            }
            next |= wanted;
            settled |= fields;
        }
        edit.at(index).add(Instruction.of(S_SET_VGPR_MSB).withOffset(mode << Byte.SIZE | next));
        mode = next;
    }

    private static int fields(Instruction instruction) {
        Opcode opcode = instruction.opcode;
        boolean showsMode = opcode.has(Trait.BRANCH)
                || opcode.has(Trait.JUMP)
                || StateHazards.writesMode(instruction)
                || (opcode.id() == S_GETREG_B32);
        return showsMode ? VgprBanks.MODE_BITS : VgprBanks.fields(instruction);
    }

    private static int wanted(Instruction instruction) {
        int wanted = VgprBanks.mode(instruction);
        if (wanted == VgprBanks.NO_MODE) {
            throw new IllegalStateException("no choice of banks reaches all operands of " + instruction);
        }
        return wanted;
    }
}
