package wavesmith.compiler.object.code;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import wavesmith.isa.Instruction;

/** A function's machine code, with the places that the linker has yet to fill in. It has no padding at either end. */
public final class FinishedFunction {
    private final CodeFunction function;
    private final byte[] code;
    private final List<Fixup> fixups;

    /** Keeps all three. The fixups are in the order of the function's symbolic instructions. */
    public FinishedFunction(CodeFunction function, byte[] code, List<Fixup> fixups) {
        this.function = function;
        this.code = code;
        this.fixups = fixups;
    }

    public String name() {
        return function.name();
    }

    public boolean isKernel() {
        return function.isKernel();
    }

    /** The bytes themselves, not a copy, with zeros where the fixups are. */
    public byte[] code() {
        return code;
    }

    public List<Fixup> fixups() {
        return fixups;
    }

    public ResourceUse resources() {
        return function.resources();
    }

    /**
     * The instructions in their order. Waits, hazard cures and hints get the location of the instruction that they are
     * there for: the next, or at the end of a block the last.
     */
    public List<Instruction> locatedInstructions() {
        List<Instruction> all = new ArrayList<>(code.length / Integer.BYTES);
        for (CodeBlock block : locatedBlocks()) {
            for (int i = 0; i < block.size(); i++) {
                all.add(block.get(i));
            }
        }
        return all;
    }

    /** The blocks that hold the {@link #locatedInstructions}. */
    public List<CodeBlock> locatedBlocks() {
        int location = 0;
        for (CodeBlock block : function.layout()) {
            location = locate(block, location);
        }
        return function.layout();
    }

    /** Takes the last location before the block, and gives the last up to its end. */
    private static int locate(CodeBlock block, int before) {
        int located = block.size() - 1;
        while (located >= 0 && block.get(located).location == 0) {
            located--;
        }
        int last = located < 0 ? before : block.get(located).location;
        int next = last;
        for (int i = block.size() - 1; i >= 0; i--) {
            Instruction instruction = block.get(i);
            next = instruction.location == 0 ? next : instruction.location;
            instruction.location = next;
        }
        return last;
    }

    /**
     * Appends the instructions in LLVM's syntax. Each label is the prefix, such as {@code .LBB3_}, and a number.
     *
     * @param before is told of each instruction just before its line, and may append lines of its own
     */
    public void appendAssembly(
            StringBuilder out, String labelPrefix, UnaryOperator<String> spelling, Consumer<Instruction> before) {
        new Listing(function, labelPrefix, fixups).appendTo(out, spelling, before);
    }
}
