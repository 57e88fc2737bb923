package wavesmith.compiler.machine.regalloc;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import wavesmith.compiler.analysis.Ints;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Loop;
import wavesmith.compiler.ir.Node;

/**
 * A function as one bank sees it: a flat row of steps, whose operands are runs of {@link BankValues}.
 *
 * <p>Nodes that do not touch the bank have no step. A copy or tuple has one for each dword, and each block ends with
 * the step of its terminator. Time is counted in <em>positions</em>, four to a step.
 */
final class Steps {
    // Kinds of step.
    static final byte INSTRUCTION = 0;
    /** A use, unless the source lies outside the bank, and a def, each of one dword. */
    static final byte COPY = 1;
    /** A def, made on the edges into the block. */
    static final byte PHI = 2;

    static final byte CALL = 3;
    /** Inline assembly that clobbers registers of the bank. */
    static final byte CLOBBER = 4;

    // Flags of an operand.
    static final int DEF = 1;
    /** A use that no def may overlap. */
    static final int LATE = 1 << 1;
    /** A use whose registers a def takes over. */
    static final int TIED = 1 << 2;
    /** A use that is tied if it dies here, and late if not: the accumulator of a matrix instruction. */
    static final int TIED_OR_LATE = 1 << 3;
    /** A lane mask whose instruction has a shorter form if it is in VCC. */
    static final int LIKES_VCC = 1 << 4;
    /** A use whose register the first def would do well to take over. */
    static final int HINTS_DEF = 1 << 5;
    /** The addend of a multiply-add that is the only reader of another one. Only a sum that stays in its register can dual-issue. */
    static final int CONTINUES_SUM = 1 << 7;
    /** An operand that may start at one register only. */
    static final int FIXED = 1 << 6;

    /** The def of an instruction that can be the second half of a dual-issued pair. */
    static final int PAIRS = 1 << 8;
    /** One that can be the first half too. */
    static final int LEADS_PAIR = 1 << 9;
    /** A multiply-add that pairs only if it adds to its own result. */
    static final int PAIRS_IN_PLACE = 1 << 10;

    /** The index of the def that is the node itself rather than one of its results. */
    static final int OWN_RESULT = -1;

    static final int POSITIONS = 4;

    // The fields of an operand, apart from its value. A tie is the distance to the other operand.
    private static final int WIDTH = 0;
    private static final int FLAGS = 1;
    private static final int INDEX = 2;
    private static final int FIXED_REGISTER = 3;
    private static final int TIE = 4;
    private static final int REGISTER = 5;
    private static final int FIELDS = 6;

    final Function function;
    final List<Block> blocks;
    final BankValues values;

    /** The phis, tuples, extracts and copies, of which only moves will remain. */
    final List<Node> names = new ArrayList<>();

    /** The steps that bind values to each other: copies, links of a sum, and those with a tie or a def of several dwords. */
    final Ints bindingSteps = new Ints(64);

    private boolean isBinding;
    private final int[] blockStarts;
    private int count;
    private Node[] nodes;
    private byte[] kinds;
    private int[] operandStarts;
    private int operandCount;
    private int[] operandValues;
    private short[] operands;

    /** {@code dwords} is a guess at the number of values. */
    Steps(Function function, int dwords) {
        int expected = dwords + dwords / 4 + function.blocks().size();
        this.function = function;
        this.blocks = new ArrayList<>(function.blocks());
        this.values = new BankValues(function.nodeCount(), dwords);
        this.blockStarts = new int[blocks.size() + 1];
        this.nodes = new Node[expected + 8];
        this.kinds = new byte[expected + 8];
        this.operandStarts = new int[expected + 9];
        this.operandValues = new int[(expected + 8) * 5 / 2];
        this.operands = new short[operandValues.length * FIELDS];
    }

    // Positions. A live range includes its start and excludes its end.

    static int start(int step) {
        return POSITIONS * step;
    }

    /** Where the range of a use ends. A copy's def starts here too, so that it adjoins its source. */
    static int afterReading(int step) {
        return POSITIONS * step + 1;
    }

    static int writing(int step) {
        return POSITIONS * step + 2;
    }

    /** Where a late use or an unused def ends. Whatever is live here survives the step. */
    static int afterWriting(int step) {
        return POSITIONS * step + 3;
    }

    // Building.

    /** Adds an operand to the step that is being built. */
    int addOperand(int value, int width, int flags, int index) {
        if (operandCount == operandValues.length) {
            operandValues = Arrays.copyOf(operandValues, 2 * operandCount);
            operands = Arrays.copyOf(operands, 2 * operands.length);
        }
        int at = operandCount * FIELDS;
        operandValues[operandCount] = value;
        operands[at + WIDTH] = (short) width;
        operands[at + FLAGS] = (short) flags;
        operands[at + INDEX] = (short) index;
        operands[at + FIXED_REGISTER] = RegisterFile.NONE;

        operands[at + REGISTER] = RegisterFile.NONE;
        isBinding |= flags == DEF && width > 1;
        return operandCount++;
    }

    /** Has the coalescer look at the step that is being built. */
    void markBinding() {
        isBinding = true;
    }

    boolean hasOpenOperands() {
        return operandCount > operandStarts[count];
    }

    /** Closes a step, whose uses were added before its defs. */
    void endStep(byte kind, Node node) {
        if (count == nodes.length) {
            nodes = Arrays.copyOf(nodes, 2 * count);
            kinds = Arrays.copyOf(kinds, 2 * count);
            operandStarts = Arrays.copyOf(operandStarts, 2 * count + 1);
        }
        if (isBinding || kind == COPY) {
            bindingSteps.add(count);
            isBinding = false;
        }
        nodes[count] = node;
        kinds[count] = kind;
        operandStarts[++count] = operandCount;
    }

    void endBlock(Block block) {
        blockStarts[block.index() + 1] = count;
    }

    // Steps.

    int count() {
        return count;
    }

    Node node(int step) {
        return nodes[step];
    }

    byte kind(int step) {
        return kinds[step];
    }

    int firstStep(Block block) {
        return blockStarts[block.index()];
    }

    int endStep(Block block) {
        return blockStarts[block.index() + 1];
    }

    /** The position at which the block with this index starts, and the one before it ends. */
    int blockStart(int index) {
        return start(blockStarts[index]);
    }

    int endStep(Loop loop) {
        return blockStarts[loop.end()];
    }

    /** The first step of a block that is no phi. */
    int afterPhis(Block block) {
        int step = firstStep(block);
        while (kinds[step] == PHI) {
            step++;
        }
        return step;
    }

    /** What a dword of a phi receives from a predecessor; none if it is undefined. */
    int incoming(int phiStep, int predecessor, int dword) {
        int first = values.first(nodes[phiStep].arg(predecessor));
        return first == BankValues.NONE ? BankValues.NONE : values.resolve(first + dword);
    }

    // Operands.

    int firstOperand(int step) {
        return operandStarts[step];
    }

    int endOperand(int step) {
        return operandStarts[step + 1];
    }

    int operandCount() {
        return operandCount;
    }

    /** The def of a copy or phi. */
    int lastOperand(int step) {
        return operandStarts[step + 1] - 1;
    }

    /** The value that a copy reads; none if its source lies outside the bank. */
    int copied(int step) {
        return firstOperand(step) == lastOperand(step) ? BankValues.NONE : value(firstOperand(step), 0);
    }

    /** The first value as it was defined, whether or not it has an alias. */
    int firstValue(int operand) {
        return operandValues[operand];
    }

    int value(int operand, int dword) {
        return values.resolve(operandValues[operand] + dword);
    }

    int width(int operand) {
        return operands[operand * FIELDS + WIDTH];
    }

    boolean is(int operand, int flags) {
        return (operands[operand * FIELDS + FLAGS] & flags) != 0;
    }

    void addFlags(int operand, int flags) {
        operands[operand * FIELDS + FLAGS] |= (short) flags;
    }

    /** A use's place among the node's arguments; a def's result number, or {@link #OWN_RESULT}. */
    int index(int operand) {
        return operands[operand * FIELDS + INDEX];
    }

    /** The one register at which the operand may start, or none. */
    int fixed(int operand) {
        return operands[operand * FIELDS + FIXED_REGISTER];
    }

    void setFixed(int operand, int register) {
        operands[operand * FIELDS + FIXED_REGISTER] = (short) register;
        addFlags(operand, FIXED);
    }

    /** The other operand of a tied pair, or -1. */
    int tie(int operand) {
        int distance = operands[operand * FIELDS + TIE];
        return distance == 0 ? -1 : operand + distance;
    }

    void tie(int use, int def, int flag) {
        operands[use * FIELDS + TIE] = (short) (def - use);
        operands[def * FIELDS + TIE] = (short) (use - def);
        addFlags(use, flag);
        isBinding = true;
    }

    /** Settles a {@link #TIED_OR_LATE} use. A late one keeps that flag, since no plan knows how long it is read. */
    void settleTie(int use, boolean isTied) {
        operands[use * FIELDS + FLAGS] ^= (short) (isTied ? TIED_OR_LATE | TIED : LATE);
        if (!isTied) {
            operands[tie(use) * FIELDS + TIE] = 0;
            operands[use * FIELDS + TIE] = 0;
        }
    }

    /** The first register that the operand was given. */
    int register(int operand) {
        return operands[operand * FIELDS + REGISTER];
    }

    void setRegister(int operand, int register) {
        operands[operand * FIELDS + REGISTER] = (short) register;
    }
}
