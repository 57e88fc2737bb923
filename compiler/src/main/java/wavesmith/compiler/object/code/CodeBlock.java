package wavesmith.compiler.object.code;

import java.util.Arrays;
import wavesmith.isa.Instruction;
import wavesmith.isa.Opcode;
import wavesmith.isa.Trait;

/**
 * A run of instructions that a wave enters only at its start. Only the last one may be a branch; unless that always
 * leaves, the wave goes on into the next block of the layout.
 */
public final class CodeBlock {
    /** Stands for a block id where there is no block. */
    public static final int NONE = -1;

    private static final Instruction[] EMPTY = {};

    private final int id;
    private Instruction[] instructions = EMPTY;
    private int size;

    CodeBlock(int id) {
        this.id = id;
    }

    /** Dense within the function, and unrelated to the layout. */
    public int id() {
        return id;
    }

    public int size() {
        return size;
    }

    public Instruction get(int index) {
        return instructions[index];
    }

    /** An instruction without a location takes that of the one that it replaces. */
    public void set(int index, Instruction instruction) {
        if (instruction.location == 0) {
            instruction.location = instructions[index].location;
        }
        instructions[index] = instruction;
    }

    public Instruction last() {
        return instructions[size - 1];
    }

    public void add(Instruction instruction) {
        if (size == instructions.length) {
            instructions = Arrays.copyOf(instructions, Math.max(8, size * 2));
        }
        instructions[size++] = instruction;
    }

    /** Adds another block's instructions from one index up to, but without, another. */
    public void addRange(CodeBlock other, int start, int end) {
        int count = end - start;
        if (size + count > instructions.length) {
            instructions = Arrays.copyOf(instructions, Math.max(size + count, size * 2));
        }
        System.arraycopy(other.instructions, start, instructions, size, count);
        size += count;
    }

    public void insert(int index, Instruction instruction) {
        add(instruction);
        System.arraycopy(instructions, index, instructions, index + 1, size - 1 - index);
        instructions[index] = instruction;
    }

    /** Moves an instruction to a later index. Those in between move up. */
    public void sink(int from, int to) {
        Instruction moved = instructions[from];
        System.arraycopy(instructions, from + 1, instructions, from, to - from);
        instructions[to] = moved;
    }

    public void removeFirst(int count) {
        size -= count;
        System.arraycopy(instructions, count, instructions, 0, size);
    }

    /** Keeps the first {@code count} instructions. */
    public void truncate(int count) {
        size = count;
    }

    /** A block outside any function, in which a step collects the new contents of another. */
    public static CodeBlock buffer(int capacity) {
        CodeBlock buffer = new CodeBlock(NONE);
        buffer.instructions = new Instruction[capacity];
        return buffer;
    }

    /** Takes over the contents of a buffer, which is left empty. */
    public void adopt(CodeBlock buffer) {
        instructions = buffer.instructions;
        size = buffer.size;
        buffer.instructions = EMPTY;
        buffer.size = 0;
    }

    /** The id of the block that the last instruction branches to, or {@link #NONE}. */
    public int branchTarget() {
        return size > 0 && Marks.has(last(), Marks.BLOCK_TARGET) ? last().tag : NONE;
    }

    public boolean fallsThrough() {
        return size == 0 || !alwaysLeaves(last());
    }

    static boolean alwaysLeaves(Instruction instruction) {
        Opcode opcode = instruction.opcode;
        boolean goesElsewhere = opcode.has(Trait.BRANCH) || opcode.has(Trait.JUMP) || opcode.has(Trait.ENDS_PROGRAM);
        // A call comes back, to the address that it leaves in its def.
        return goesElsewhere && !opcode.has(Trait.CONDITIONAL) && opcode.defCount() == 0;
    }
}
