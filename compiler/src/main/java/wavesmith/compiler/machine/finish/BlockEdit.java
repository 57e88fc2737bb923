package wavesmith.compiler.machine.finish;

import org.jspecify.annotations.Nullable;
import wavesmith.compiler.object.code.CodeBlock;
import wavesmith.isa.Instruction;

/**
 * Additions to a block and removals from it, made from front to back. The block stays as it is until they are applied,
 * and one that needs none is never copied.
 */
final class BlockEdit {
    private final CodeBlock block;
    private @Nullable CodeBlock edited;

    /** How many of the block's instructions have been copied or dropped. */
    private int done;

    private int position;

    BlockEdit(CodeBlock block) {
        this.block = block;
    }

    /** Goes to just before the instruction with this index, or to the end. */
    BlockEdit at(int index) {
        position = index;
        return this;
    }

    void add(Instruction instruction) {
        catchUp().add(instruction);
    }

    /** Removes the instruction after the position, and goes past it. */
    void drop() {
        catchUp();
        done = ++position;
    }

    void apply() {
        if (edited != null) {
            block.adopt(at(block.size()).catchUp());
        }
    }

    private CodeBlock catchUp() {
        if (edited == null) {
            edited = CodeBlock.buffer(block.size() + block.size() / 8 + 2);
        }
        edited.addRange(block, done, position);
        done = position;
        return edited;
    }
}
