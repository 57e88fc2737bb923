package wavesmith.compiler.object.link;

import static wavesmith.isa.Opcodes.S_BRANCH;
import static wavesmith.isa.Opcodes.S_LOAD_B128;
import static wavesmith.isa.Opcodes.S_LOAD_B256;
import static wavesmith.isa.Opcodes.S_LOAD_B32;
import static wavesmith.isa.Opcodes.S_LOAD_B64;
import static wavesmith.isa.Opcodes.S_WAITCNT;

import java.util.ArrayList;
import java.util.List;
import wavesmith.compiler.abi.KernelInputs;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Input;
import wavesmith.isa.Encoder;
import wavesmith.isa.Feature;
import wavesmith.isa.Instruction;
import wavesmith.isa.Operand;
import wavesmith.isa.Target;
import wavesmith.isa.WaitCounter;

/**
 * The first 256 bytes of a kernel whose arguments are preloaded. Firmware that preloads them starts after these; older
 * firmware starts here, and so the code loads the same registers itself.
 */
final class PreloadHeader {
    static final int BYTES = 256;

    /** By the logarithm of their dwords. */
    private static final List<Integer> LOADS = List.of(S_LOAD_B32, S_LOAD_B64, S_LOAD_B128, S_LOAD_B256);

    private PreloadHeader() {}

    /** The instructions, without padding; none for a function that needs no header. */
    static List<Instruction> of(Function function) {
        KernelInputs inputs = function.isKernel() ? new KernelInputs(function) : null;
        if (inputs == null || inputs.preloadedDwords() == 0 || function.target().has(Feature.ALWAYS_PRELOADS)) {
            return List.of();
        }
        Target target = function.target();
        List<Instruction> code = new ArrayList<>();
        int segment = inputs.register(Input.KERNARG_POINTER);
        int dword = 0;
        while (dword < inputs.preloadedDwords()) {
            int first = inputs.firstPreloadedSgpr() + dword;
            int width = Integer.highestOneBit(inputs.preloadedDwords() - dword);
            while (first % target.tupleAlignment(Operand.SGPR, width) != 0) {
                width /= 2;
            }
            int load = LOADS.get(Integer.numberOfTrailingZeros(width));
            code.add(Instruction.of(load, Operand.sgpr(first, width), segment, Operand.NONE)
                    .withOffset(Integer.BYTES * dword));
            dword += width;
        }
        int anyCount = Integer.MAX_VALUE;
        code.add(Instruction.of(S_WAITCNT).withOffset(WaitCounter.pack(target, anyCount, anyCount, 0)));
        Instruction skip = Instruction.of(S_BRANCH);
        code.add(skip);
        skip.offset = (BYTES - size(code, target)) / Integer.BYTES;
        return code;
    }

    private static int size(List<Instruction> code, Target target) {
        Encoder encoder = new Encoder(target);
        int bytes = 0;
        for (Instruction instruction : code) {
            bytes += encoder.size(instruction);
        }
        return bytes;
    }
}
