package wavesmith.compiler.object.emit;

import wavesmith.compiler.abi.Convention;
import wavesmith.compiler.abi.KernelInputs;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Input;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.object.code.CodeFunction;
import wavesmith.isa.Feature;
import wavesmith.isa.Format;
import wavesmith.isa.Instruction;
import wavesmith.isa.Opcodes;
import wavesmith.isa.Operand;

/**
 * Points a wave at its own scratch memory, where the hardware does not. Scratch and flat instructions find it through
 * FLAT_SCRATCH, an SGPR pair up to gfx9 and later a hardware register. Buffer instructions find it through a resource.
 */
final class ScratchSetup {
    /** All 32 bits of hardware register 20, as s_setreg names them. The high half is the next register. */
    private static final int WHOLE_FLAT_SCRATCH_LO = 31 << 11 | 20;

    private static final int OFFSET_UNIT_BITS = 8;

    /** A resource starts with an address of 48 bits. */
    private static final int RESOURCE_BASE = Operand.part(Convention.STACK_RESOURCE, 0, 2);

    private static final int HIGH_ADDRESS_BITS = 0xffff;

    private final Function function;
    private final CodeFunction code;
    private final boolean isSgprPair;

    ScratchSetup(Function function, CodeFunction code) {
        this.function = function;
        this.code = code;
        this.isSgprPair = function.target().has(Feature.FLAT_SCRATCH_IN_SGPRS);
    }

    void forKernel() {
        if (!function.frame().isUsed() || function.target().has(Feature.ARCHITECTED_FLAT_SCRATCH)) {
            return;
        }
        KernelInputs inputs = new KernelInputs(function);
        if (function.target().has(Feature.FLAT_SCRATCH_AS_OFFSET)) {
            setSizeAndOffset(inputs);
        } else if (inputs.scratchBase() != Operand.NONE) {
            int sum = isSgprPair ? function.target().flatScratch() : inputs.scratchBase();
            addWaveOffset(sum, inputs.scratchBase(), inputs);
            setHardwareRegister(sum);
        }
        if (inputs.has(Input.STACK_RESOURCE)) {
            addWaveOffset(RESOURCE_BASE, RESOURCE_BASE, inputs);
        }
    }

    /** A function whose kernel may have set up the resource alone takes the address from there. */
    void forCallable(int freePair) {
        if (!Convention.waivesScratchBase(function)
                || !function.resources().inputs().contains(Input.STACK_RESOURCE)
                || !mayReachScratch()) {
            return;
        }
        int base = isSgprPair ? function.target().flatScratch() : Operand.sgpr(freePair, 2);
        code.add(Instruction.of(Opcodes.S_MOV_B32, half(base, 0), half(RESOURCE_BASE, 0)));
        code.add(Instruction.of(Opcodes.S_AND_B32, half(base, 1), half(RESOURCE_BASE, 1), Operand.LITERAL_MARKER)
                .withLiteral(HIGH_ADDRESS_BITS));
        setHardwareRegister(base);
    }

    /** The input is the dispatch's offset and then a lane's size. */
    private void setSizeAndOffset(KernelInputs inputs) {
        int pair = function.target().flatScratch();
        int offset = half(inputs.scratchBase(), 0);
        code.add(Instruction.of(Opcodes.S_MOV_B32, half(pair, 0), half(inputs.scratchBase(), 1)));
        code.add(Instruction.of(Opcodes.S_ADD_U32, offset, offset, inputs.scratchWaveOffset()));
        code.add(Instruction.of(Opcodes.S_LSHR_B32, half(pair, 1), offset, Operand.inlineInteger(OFFSET_UNIT_BITS)));
    }

    private boolean mayReachScratch() {
        for (Block block : function.blocks()) {
            for (Node node = block.first(); node != null; node = node.next()) {
                if (node.is(Op.MACHINE) && node.opcode().format() == Format.SCRATCH) {
                    return true;
                }
            }
        }
        return function.frame().isUsed();
    }

    private void addWaveOffset(int sum, int base, KernelInputs inputs) {
        code.add(Instruction.of(Opcodes.S_ADD_U32, half(sum, 0), half(base, 0), inputs.scratchWaveOffset()));
        code.add(Instruction.of(Opcodes.S_ADDC_U32, half(sum, 1), half(base, 1), Operand.inlineInteger(0)));
    }

    private void setHardwareRegister(int address) {
        for (int index = 0; index < 2 && !isSgprPair; index++) {
            code.add(Instruction.of(Opcodes.S_SETREG_B32, half(address, index))
                    .withOffset(WHOLE_FLAT_SCRATCH_LO + index));
        }
    }

    private static int half(int pair, int index) {
        return Operand.part(pair, index, 1);
    }
}
