package wavesmith.compiler.object.code;

import java.util.Arrays;
import java.util.List;
import wavesmith.isa.Encoder;
import wavesmith.isa.Instruction;
import wavesmith.isa.Trait;

/** Turns the branch distances of assembled code into blocks, so that they stay right when waits are put in between. */
final class InlineBranches {
    private InlineBranches() {}

    static void add(CodeFunction function, List<Instruction> instructions) {
        int count = instructions.size();
        Encoder encoder = new Encoder(function.target());
        int[] starts = new int[count + 1];
        for (int i = 0; i < count; i++) {
            starts[i + 1] = starts[i] + encoder.size(instructions.get(i));
        }
        CodeBlock[] labels = new CodeBlock[count + 1];
        for (int i = 0; i < count; i++) {
            Instruction branch = instructions.get(i);
            if (branch.opcode.has(Trait.BRANCH)) {
                int index = Arrays.binarySearch(starts, starts[i + 1] + 4 * (short) branch.offset);
                if (index < 0) {
                    throw new IllegalArgumentException(branch.opcode + " goes to no instruction of its own statement");
                }
                if (labels[index] == null) {
                    labels[index] = function.newBlock();
                }
                branch.marks |= Marks.BLOCK_TARGET;
                branch.tag = labels[index].id();
            }
        }
        for (int i = 0; i <= count; i++) {
            if (labels[i] != null) {
                function.place(labels[i]);
            }
            if (i < count) {
                function.add(instructions.get(i));
            }
        }
    }
}
