package wavesmith.compiler.machine.finish;

import java.util.List;
import wavesmith.compiler.object.code.CodeBlock;
import wavesmith.compiler.object.code.CodeFunction;
import wavesmith.isa.Encoder;
import wavesmith.isa.Instruction;
import wavesmith.isa.Opcodes;

/** Lengthens each branch over exactly 63 words, which gfx10.1 gets wrong, by an {@code s_nop} right behind it. */
public final class BranchDistances {
    private static final int FAULTY_BYTES = 0x3f * Integer.BYTES;

    private BranchDistances() {}

    /** Goes from the end, since a longer distance here changes only those of the branches before. */
    public static void run(CodeFunction function) {
        Encoder encoder = new Encoder(function.target());
        List<CodeBlock> layout = function.layout();
        // By block id: the bytes from the block's start to the function's end, or 0 while it lies ahead of the sweep.
        int[] remaining = new int[function.blockIds()];
        int bytes = 0;
        for (int position = layout.size() - 1; position >= 0; position--) {
            CodeBlock block = layout.get(position);
            int destination = block.branchTarget();
            if (destination != CodeBlock.NONE
                    && remaining[destination] > 0
                    && bytes - remaining[destination] == FAULTY_BYTES) {
                CodeBlock next = layout.get(position + 1);
                next.insert(0, Instruction.of(Opcodes.S_NOP));
                bytes += Integer.BYTES;
                remaining[next.id()] = bytes;
            }
            for (int i = 0; i < block.size(); i++) {
                bytes += encoder.size(block.get(i));
            }
            remaining[block.id()] = bytes;
        }
    }
}
