package wavesmith.compiler.machine.regalloc;

import java.util.List;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.Queue;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.Bank;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;

/** Writes a finished assignment into the function: registers for values, and moves for copies, phis and spills. */
final class RegisterRewriter {
    /** The spilled dwords of a def, to be stored before a later step. */
    private record LateStore(int step, int def) {}

    private final Queue<LateStore> lateStores =
            new PriorityQueue<>((a, b) -> a.step() != b.step() ? a.step() - b.step() : a.def() - b.def());
    private final AssignmentState state;
    private final Steps steps;
    private final Function function;
    private final RegisterFile file;
    private final Assignment assignment;
    private final MoveWriter writer;
    private final boolean hasSpills;
    /** The nodes for the most common operands, those of one and two registers. */
    private final @Nullable Node[] registerNodes;

    private RegisterRewriter(AssignmentState state, Assignment assignment, MoveWriter writer) {
        this.state = state;
        this.steps = state.steps;
        this.function = steps.function;
        this.file = state.file;
        this.assignment = assignment;
        this.writer = writer;
        this.hasSpills = state.slots.hasSpills();
        this.registerNodes = new Node[2 * file.size];
    }

    static void run(AssignmentState state, Assignment assignment, List<EdgeMoves.Edge> edges, MoveWriter writer) {
        RegisterRewriter rewriter = new RegisterRewriter(state, assignment, writer);
        for (int step = 0; step < state.steps.count(); step++) {
            rewriter.rewrite(step);
        }
        writer.flush();
        for (Node name : state.steps.names) {
            name.remove();
        }
        for (EdgeMoves.Edge edge : edges) {
            rewriter.write(edge);
        }
    }

    private void rewrite(int step) {
        Node node = steps.node(step);
        byte kind = steps.kind(step);
        while (hasSpills && !lateStores.isEmpty() && lateStores.peek().step == step) {
            store(lateStores.remove().def, node.op().isTerminator() ? node.startOfGroup() : node);
        }
        writeMoves(node, assignment.firstMoveBefore(step), assignment.firstMoveAfter(step));
        for (int operand = steps.firstOperand(step); operand < steps.endOperand(step); operand++) {
            boolean isDef = steps.is(operand, Steps.DEF);
            if (isDef && hasSpills && isSpilled(operand)) {
                scheduleStore(step, operand);
            }
            if (kind == Steps.COPY || kind == Steps.PHI) {
                continue;
            }
            int index = steps.index(operand);
            if (isDef) {
                Node value = index == Steps.OWN_RESULT ? node : Objects.requireNonNull(node.result(index));
                value.setRegister(file.operand(steps.register(operand), steps.width(operand)));
                value.addFlags(Flags.PINNED);
                node.addFlags(Flags.PINNED);
            } else {
                node.setArg(index, registerNode(steps.register(operand), steps.width(operand)));
            }
        }
        if (assignment.firstMoveAfter(step) < assignment.endMove(step)) {
            writeMoves(following(node), assignment.firstMoveAfter(step), assignment.endMove(step));
        }
    }

    private boolean isSpilled(int def) {
        for (int value = steps.firstValue(def); value < steps.firstValue(def) + steps.width(def); value++) {
            if (state.slots.isSpilled(value)) {
                return true;
            }
        }
        return false;
    }

    /** Storing the result of a load means waiting for it, so that is put off for as long as it stays where it is. */
    private void scheduleStore(int step, int def) {
        Node node = steps.node(step);
        int latest = step;
        if (steps.kind(step) == Steps.INSTRUCTION && node.has(Flags.READS)) {
            latest = steps.endStep(node.block()) - 1;
            for (int value = steps.firstValue(def); value < steps.firstValue(def) + steps.width(def); value++) {
                int departure = state.occupants.departure(value);
                latest = departure != 0 && state.slots.isSpilled(value) ? Math.min(latest, departure) : latest;
            }
        }
        if (latest > step && step > 0) {
            lateStores.add(new LateStore(latest, def));
        } else {
            store(def, steps.kind(step) == Steps.COPY ? node : following(node));
        }
    }

    private void store(int def, Node position) {
        for (int value = steps.firstValue(def); value < steps.firstValue(def) + steps.width(def); value++) {
            if (state.slots.isSpilled(value) && assignment.birthplaces[value] != RegisterFile.NONE) {
                writer.before(position);
                writer.move(state.slots.slotOf(value), assignment.birthplaces[value]);
            }
        }
    }

    /** The node after a definition, leaving aside results, phis, and what was already put there. */
    private Node following(Node node) {
        Node next = Objects.requireNonNull(node.next());
        while (next.is(Op.RESULT) || next.is(Op.PHI) || writer.wrote(next)) {
            next = Objects.requireNonNull(next.next());
        }
        return next;
    }

    private Node registerNode(int register, int width) {
        if (width > 2) {
            return function.register(file.operand(register, width));
        }
        Node node = registerNodes[2 * register + width - 1];
        if (node == null) {
            node = function.register(file.operand(register, width));
            registerNodes[2 * register + width - 1] = node;
        }
        return node;
    }

    private void writeMoves(Node position, int first, int end) {
        for (int move = first; move < end; move++) {
            writer.before(position);
            writer.move(state.moves.to(move), state.moves.from(move));
        }
    }

    /** After all else of this bank; for vector moves that is before the compare of a uniform branch. */
    private Node endOf(Block block) {
        Node terminator = block.terminator();
        Node end = file.bank == Bank.SCALAR ? terminator : terminator.startOfGroup();
        for (Node node = end; node != null; node = node.next()) {
            if (writer.wrote(node)) {
                return terminator;
            }
        }
        return end;
    }

    private void write(EdgeMoves.Edge edge) {
        Block block = edge.block();
        Node position = switch (edge.place()) {
            case PREDECESSOR -> endOf(block);
            case SUCCESSOR -> block.successor(edge.successor()).afterPhis();
            case OWN_BLOCK -> block.splitEdge(edge.successor()).terminator();
        };
        writeMoves(position, edge.firstMove(), edge.endMove());
        writer.flush();
    }
}
