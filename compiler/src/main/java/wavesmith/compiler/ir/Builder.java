package wavesmith.compiler.ir;

import java.util.Objects;
import org.jspecify.annotations.Nullable;
import wavesmith.isa.Opcode;
import wavesmith.isa.Target;

/** Makes nodes at a position in a function. Tuples are taken apart and put together without nodes where possible. */
public class Builder {
    private final Function function;
    private @Nullable Block block;
    private @Nullable Node position;
    private int location;
    private int promises;

    public Builder(Function function) {
        this.function = function;
        this.location = function.location();
    }

    public final Function function() {
        return function;
    }

    public final Target target() {
        return function.target();
    }

    public final Block block() {
        return Objects.requireNonNull(block);
    }

    /** Goes to just before a node, which must stay in its block meanwhile, and takes on its location. */
    public final void before(Node node) {
        block = node.block();
        position = node;
        location = node.location();
    }

    /** Goes to just after a node and its results; after a phi, to after all phis. */
    public final void after(Node node) {
        Node following = node.next();
        while (following != null && (following.is(Op.RESULT) || following.is(Op.PHI))) {
            following = following.next();
        }
        block = node.block();
        position = following;
        location = node.location();
    }

    /** Goes to the end of a block that has no terminator yet. */
    public final void atEnd(Block open) {
        block = open;
        position = null;
    }

    public final int location() {
        return location;
    }

    public final void setLocation(int location) {
        this.location = location;
    }

    /** Gives these {@link Flags} to all nodes from now on. */
    public final void setPromises(int flags) {
        promises = flags & Flags.PROMISES;
    }

    /** Every node is placed through here. */
    public Node add(Op op, Type type, long immediate, Node... arguments) {
        Node node = function.newNode(op, type, location, arguments);
        node.setImmediate(immediate);
        node.addFlags(promises);
        block().insertBefore(position, node);
        return node;
    }

    /** A sized operation, whose signature gives its type. */
    public Node op(Op op, Node... arguments) {
        return add(op, op.resultType(), 0, arguments);
    }

    public Node compare(Op op, long predicate, Node left, Node right) {
        return add(op, left.type().withScalar(Type.I1), predicate, left, right);
    }

    public final Node withDetail(Op op, Type type, Detail detail, Node... arguments) {
        Node node = add(op, type, 0, arguments);
        node.setDetail(detail);
        return node;
    }

    /** A machine instruction, by its id in {@code Opcodes}, whose first def gives its type. */
    public final Node machine(int opcodeId, Node... arguments) {
        Opcode opcode = Opcode.of(opcodeId);
        Type type = Type.VOID;
        if (opcode.defCount() > 0) {
            type = opcode.def(0).isLaneMask()
                    ? Type.I1
                    : Type.dwords(Math.max(1, opcode.def(0).dwords()));
        }
        return machine(opcodeId, type, arguments);
    }

    public Node machine(int opcodeId, Type type, Node... arguments) {
        Node node = add(Op.MACHINE, type, 0, arguments);
        node.setOpcode(Opcode.of(opcodeId));
        return node;
    }

    /** A further result of a node; it is made if it does not exist. */
    public final Node result(Node node, int index, Type type) {
        Node result = node.result(index);
        if (result == null) {
            result = function.newNode(Op.RESULT, type, node.location(), node);
            result.setImmediate(index);
            node.block().insertBefore(node.next(), result);
        }
        return result;
    }

    /** A phi at the start of a block. */
    public final Node phi(Block join, Type type, Node... arguments) {
        Node phi = function.newNode(Op.PHI, type, location, arguments);
        join.prepend(phi);
        return phi;
    }

    public final void jump(Block to) {
        add(Op.JUMP, Type.VOID, 0);
        block().addSuccessor(to);
    }

    public final void branch(Node condition, Block ifTrue, Block ifFalse) {
        add(Op.BRANCH, Type.VOID, 0, condition);
        block().addSuccessor(ifTrue);
        block().addSuccessor(ifFalse);
    }

    public final Node bool(boolean value) {
        return function.constant(Type.I1, value ? 1 : 0);
    }

    public final Node i32(long value) {
        return function.constant(Type.I32, value);
    }

    public final Node i64(long value) {
        return function.constant(Type.I64, value);
    }

    public final Node f32(float value) {
        return i32(Float.floatToRawIntBits(value));
    }

    public final Node f64(double value) {
        return i64(Double.doubleToRawLongBits(value));
    }

    public final Node none() {
        return function.none();
    }

    public final Node input(Input input) {
        return withDetail(Op.INPUT, input.type(), input);
    }

    public final Node low(Node pair) {
        return extract(pair, 0, 1);
    }

    public final Node high(Node pair) {
        return extract(pair, 1, 1);
    }

    /** Some dwords of a sized value. */
    public final Node extract(Node tuple, int first, int dwords) {
        if (dwords == tuple.type().dwords()) {
            return tuple;
        }
        Type type = Type.dwords(dwords);
        return switch (tuple.op()) {
            case CONST -> i32(tuple.immediate() >>> (32 * first));
            case UNDEF -> function.undef(type);
            case EXTRACT -> extract(tuple.arg(0), first + (int) tuple.immediate(), dwords);
            case TUPLE -> extractParts(tuple, first, dwords);
            default -> add(Op.EXTRACT, type, first, tuple);
        };
    }

    private Node extractParts(Node tuple, int first, int dwords) {
        int start = 0;
        int index = 0;
        while (start + tuple.arg(index).type().dwords() <= first) {
            start += tuple.arg(index++).type().dwords();
        }
        Node part = tuple.arg(index);
        if (first + dwords <= start + part.type().dwords()) {
            return extract(part, first - start, dwords);
        }
        Node[] pieces = new Node[dwords];
        for (int i = 0; i < dwords; i++) {
            pieces[i] = extractParts(tuple, first + i, 1);
        }
        return tuple(pieces);
    }

    /** Sized values in a row, lowest first. */
    public final Node tuple(Node... parts) {
        if (parts.length == 1) {
            return parts[0];
        }
        int dwords = 0;
        boolean isUndefined = true;
        boolean isRun = true;
        Node head = parts[0];
        for (Node part : parts) {
            isUndefined &= part.is(Op.UNDEF);
            isRun = isRun
                    && part.is(Op.EXTRACT)
                    && part.arg(0) == head.arg(0)
                    && part.immediate() == head.immediate() + dwords;
            dwords += part.type().dwords();
        }
        if (isUndefined) {
            return function.undef(Type.dwords(dwords));
        }
        if (isRun) {
            return extract(head.arg(0), (int) head.immediate(), dwords);
        }
        if (dwords == 2 && head.isConstant() && parts[1].isConstant()) {
            return i64(head.immediate() | parts[1].immediate() << 32);
        }
        return add(Op.TUPLE, Type.dwords(dwords), 0, parts);
    }
}
