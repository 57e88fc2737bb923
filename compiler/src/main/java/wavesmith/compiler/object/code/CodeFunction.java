package wavesmith.compiler.object.code;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import wavesmith.isa.Instruction;
import wavesmith.isa.Opcodes;
import wavesmith.isa.Operand;
import wavesmith.isa.Target;

/**
 * A function of physical instructions, without waits, hazard cures or hints until it is finished.
 *
 * <p>It is filled in layout order, starting in its entry block. A call is {@code s_swappc_b64}, and a return or tail
 * call is {@code s_setpc_b64}. The edges between blocks follow from the branches and the layout, and are those that the
 * wave takes.
 */
public final class CodeFunction {
    private final String name;
    private final boolean kernel;
    private final Target target;
    private final int addressableSgprs;
    private final List<CodeBlock> blocksById = new ArrayList<>();
    private final List<CodeBlock> layout = new ArrayList<>();
    private final List<SymbolReference> references = new ArrayList<>();
    private final Set<String> callees = new LinkedHashSet<>();
    /** One more than the highest register, by operand kind. The entries of the other kinds mean nothing. */
    private final int[] registers = new int[Operand.SPECIAL + 1];

    /** Null after a branch, until the next instruction or block comes. */
    private @Nullable CodeBlock open;

    private int location;
    private boolean usesVcc;
    private boolean indirectCalls;
    private int frameBytes;
    private boolean dynamicStack;

    public CodeFunction(String name, boolean kernel, Target target) {
        this.name = name;
        this.kernel = kernel;
        this.target = target;
        this.addressableSgprs = target.addressableSgprs();
        place(newBlock());
    }

    public String name() {
        return name;
    }

    public boolean isKernel() {
        return kernel;
    }

    public Target target() {
        return target;
    }

    /** The blocks in the order of their addresses. The steps that finish a function edit this list. */
    public List<CodeBlock> layout() {
        return layout;
    }

    public int instructionCount() {
        int count = 0;
        for (CodeBlock block : layout) {
            count += block.size();
        }
        return count;
    }

    public CodeBlock block(int id) {
        return blocksById.get(id);
    }

    /** One more than the highest block id. */
    public int blockIds() {
        return blocksById.size();
    }

    /** A block that branches may name at once, and that is placed later. */
    public CodeBlock newBlock() {
        CodeBlock block = new CodeBlock(blocksById.size());
        blocksById.add(block);
        return block;
    }

    /** Puts a block next in the layout. The instructions that follow go into it. */
    public void place(CodeBlock block) {
        layout.add(block);
        open = block;
    }

    /** Says where in the input the instructions that follow come from. */
    public void setLocation(int location) {
        this.location = location;
    }

    public void add(Instruction instruction) {
        instruction.location = location;
        for (int def : instruction.defs) {
            reserve(def);
        }
        for (int source : instruction.sources) {
            reserve(source);
        }
        CodeBlock block = open;
        if (block == null) {
            block = newBlock();
            place(block);
        }
        block.add(instruction);
        if (Marks.has(instruction, Marks.BLOCK_TARGET) || CodeBlock.alwaysLeaves(instruction)) {
            open = null;
        }
    }

    /** Adds {@code s_branch} or one of the {@code s_cbranch} instructions. */
    public void branch(int opcode, CodeBlock destination) {
        add(newBranch(opcode, destination));
    }

    public static Instruction newBranch(int opcode, CodeBlock destination) {
        Instruction branch = Instruction.of(opcode);
        branch.marks = Marks.BLOCK_TARGET;
        branch.tag = destination.id();
        return branch;
    }

    /** Adds an instruction whose literal source is a part of a symbol's address. */
    public void addSymbolic(Instruction instruction, SymbolReference reference) {
        instruction.marks |= Marks.SYMBOLIC;
        instruction.tag = references.size();
        references.add(reference);
        add(instruction);
    }

    /** What the literal of a {@link Marks#SYMBOLIC} instruction stands for. */
    public SymbolReference reference(Instruction instruction) {
        return references.get(instruction.tag);
    }

    /** Waits until a set of {@link Accesses} is complete, where any of them can be pending. */
    public void addSoftWait(int accesses) {
        Instruction wait = Instruction.of(Opcodes.S_WAITCNT);
        wait.marks = Marks.SOFT_WAIT;
        wait.tag = accesses;
        add(wait);
    }

    /**
     * Adds the instructions of one inline assembly statement.
     *
     * @throws IllegalArgumentException if one of them branches out of the statement
     */
    public void addInlineAssembly(List<Instruction> instructions) {
        for (Instruction instruction : instructions) {
            instruction.marks |= Marks.INLINE_ASSEMBLY;
        }
        InlineBranches.add(this, instructions);
    }

    /** Records a call of a function by name, or with null a call through a pointer. */
    public void noteCall(@Nullable String callee) {
        if (callee == null) {
            indirectCalls = true;
        } else {
            callees.add(callee);
        }
    }

    public void setFrame(int bytes, boolean dynamic) {
        frameBytes = bytes;
        dynamicStack = dynamic;
    }

    /** Counts registers as used although no instruction names them, such as those that arrive filled or are clobbered. */
    public void reserve(int operand) {
        int kind = Operand.kind(operand);
        int first = Operand.number(operand);
        if (first < addressableSgprs || kind != Operand.SGPR) {
            registers[kind] = Math.max(registers[kind], first + Operand.width(operand));
        } else if (first == Operand.VCC_LO || first == Operand.VCC_HI) {
            usesVcc = true;
        }
    }

    /** One more than the highest register of an {@link Operand} kind. */
    public int registers(int kind) {
        return registers[kind];
    }

    public ResourceUse resources() {
        return new ResourceUse(
                registers[Operand.SGPR],
                registers[Operand.VGPR],
                registers[Operand.AGPR],
                usesVcc,
                frameBytes,
                dynamicStack,
                List.copyOf(callees),
                indirectCalls);
    }
}
