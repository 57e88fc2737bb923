package wavesmith.compiler.ir;

import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import wavesmith.isa.Encoding;
import wavesmith.isa.Opcode;
import wavesmith.isa.Opcodes;
import wavesmith.isa.Trait;

/**
 * An operation and the value that it gives, in SSA form.
 *
 * <p>A node counts its uses but does not list them. {@link #replaceWith} leaves a forwarding pointer that {@link #arg}
 * follows, so replacing a value takes constant time.
 */
public final class Node {
    static final Node[] NO_ARGUMENTS = {};

    // The JVM lays out numbers before references, each in this order. What every walk reads meets in the middle,
    // so that it mostly lies in one cache line.
    private long modifiers;
    private long immediate;
    private int location;
    private int register;
    private int uses;
    private int flags;
    private int id;
    private Op op;
    private @Nullable Node replacement;
    private Node[] arguments;

    @Nullable
    Node next;

    @Nullable
    Block block;

    private Type type;

    @Nullable
    Node previous;

    private @Nullable Opcode opcode;
    private Bank bank = Bank.NONE;
    private @Nullable Detail detail;
    private Encoding encoding = Encoding.FIXED;

    Node(int id, Op op, Type type, int location, Node[] arguments) {
        this.id = id;
        this.op = op;
        this.type = type;
        this.location = location;
        this.flags = op.effects();
        this.arguments = counted(arguments);
    }

    private static Node[] counted(Node[] arguments) {
        for (int i = 0; i < arguments.length; i++) {
            Node argument = arguments[i];
            (argument.replacement == null ? argument : forward(arguments, i)).uses++;
        }
        return arguments;
    }

    /** A small number, unique in the function, by which analyses index their arrays. */
    public int id() {
        return id;
    }

    void setId(int id) {
        this.id = id;
    }

    public Op op() {
        return op;
    }

    public boolean is(Op other) {
        return op == other;
    }

    /** Whether this is a machine instruction with an id from {@code Opcodes}. */
    public boolean isMachine(int opcodeId) {
        return opcode != null && opcode.id() == opcodeId;
    }

    /**
     * Whether this is v_movrels_b32 (vector, index) or v_movreld_b32 (element, index, vector). They name a whole vector, and stand
     * on any target until finishing gives them their real form.
     */
    public boolean isIndexedMove() {
        return isMachine(Opcodes.V_MOVRELS_B32) || isMachine(Opcodes.V_MOVRELD_B32);
    }

    public Type type() {
        return type;
    }

    public void setType(Type type) {
        this.type = type;
    }

    /** The offset in the input of the instruction that this came from. */
    public int location() {
        return location;
    }

    /** Only for a node whose module is joined to another, before any pass has seen it. */
    public void shiftLocation(int distance) {
        location += distance;
    }

    // Arguments and uses.

    public int argCount() {
        return arguments.length;
    }

    public Node arg(int index) {
        Node argument = arguments[index];
        return argument.replacement == null ? argument : forward(arguments, index);
    }

    /** Apart from {@link #arg}, which has to stay small enough to be inlined everywhere. */
    private static Node forward(Node[] arguments, int index) {
        Node node = arguments[index];
        if (node.replacement != null) {
            node = node.replacement.replacement == null ? node.replacement : node.current();
            arguments[index] = node;
        }
        return node;
    }

    /** A copy of the arguments. */
    public Node[] args() {
        Node[] copy = new Node[arguments.length];
        for (int i = 0; i < copy.length; i++) {
            copy[i] = arg(i);
        }
        return copy;
    }

    public void setArg(int index, Node value) {
        arg(index).uses--;
        arguments[index] = value.current();
        arguments[index].uses++;
    }

    /** Replaces all arguments, and keeps the array. */
    public void setArgs(Node... values) {
        releaseArguments();
        arguments = counted(values);
    }

    private void releaseArguments() {
        for (int i = 0; i < arguments.length; i++) {
            arg(i).uses--;
        }
    }

    public void addArg(Node value) {
        arguments = Arrays.copyOf(arguments, arguments.length + 1);
        arguments[arguments.length - 1] = value.current();
        arguments[arguments.length - 1].uses++;
    }

    public void removeArg(int index) {
        arg(index).uses--;
        Node[] rest = Arrays.copyOf(arguments, arguments.length - 1);
        System.arraycopy(arguments, index + 1, rest, index, rest.length - index);
        arguments = rest;
    }

    public void swapArgs(int first, int second) {
        Node moved = arguments[first];
        arguments[first] = arguments[second];
        arguments[second] = moved;
    }

    /** How many arguments of other nodes are this one. */
    public int uses() {
        return uses;
    }

    /** This node, or what has replaced it. */
    public Node current() {
        Node node = this;
        while (node.replacement != null) {
            if (node.replacement.replacement != null) {
                node.replacement = node.replacement.replacement;
            }
            node = node.replacement;
        }
        return node;
    }

    /** Makes every user of this node use another, which must not itself depend on this one, and removes this one. */
    public void replaceWith(Node other) {
        Node value = other.current();
        remove();
        value.uses += uses;
        uses = 0;
        replacement = value;
    }

    /** Takes the node out of its block and gives up its arguments. {@link #next()} still leads on from where it was. */
    public void remove() {
        if (block != null) {
            block.unlink(this);
        }
        releaseArguments();
        arguments = NO_ARGUMENTS;
    }

    /** Turns the node into another operation in place. It keeps its users, type and bank, and nothing else. */
    public void become(Op newOp, Node... newArguments) {
        if (newOp.isIndexed() && newOp != op) {
            throw new IllegalArgumentException("Function.find would miss a node that turns into " + newOp);
        }
        op = newOp;
        flags = (flags & Flags.DIVERGENT) | newOp.effects();
        immediate = 0;
        detail = null;
        opcode = null;
        modifiers = 0;
        encoding = Encoding.FIXED;
        setArgs(newArguments);
    }

    /** Whether nothing would be lost if the node were removed. */
    public boolean isDead() {
        return uses == 0 && (flags & (Flags.WRITES | Flags.PINNED)) == 0;
    }

    // Position.

    /** Whether the node is in a block: it is neither floating nor removed. */
    public boolean isPlaced() {
        return block != null;
    }

    public Block block() {
        return Objects.requireNonNull(block);
    }

    public @Nullable Node next() {
        return next;
    }

    public @Nullable Node previous() {
        return previous;
    }

    /** The {@link Op#RESULT} with this number, if there is one. */
    public @Nullable Node result(int index) {
        for (Node node = next; node != null && node.op == Op.RESULT; node = node.next) {
            if (node.immediate == index) {
                return node;
            }
        }
        return null;
    }

    /** The first of the nodes that hand SCC on to this one, or this one itself: nothing may come between them. */
    public Node startOfGroup() {
        Node node = this;
        while (node.op == Op.RESULT || (node.argCount() > 0 && node.arg(node.argCount() - 1).bank == Bank.SCC)) {
            node = node.arg(node.argCount() - 1);
        }
        return node;
    }

    // Payload.

    /** A constant's bits, a predicate, an index, or a machine instruction's offset field: see {@link Op}. */
    public long immediate() {
        return immediate;
    }

    public void setImmediate(long immediate) {
        this.immediate = immediate;
    }

    public boolean isConstant() {
        return op == Op.CONST;
    }

    /** Whether this is the constant that {@code value} gives when cut to the type's width. */
    public boolean isConstant(long value) {
        return op == Op.CONST && hasBits(value);
    }

    private boolean hasBits(long value) {
        return (immediate ^ value) << -type.bits() == 0;
    }

    /** A constant's value with its sign extended. */
    public long signedValue() {
        return immediate << -type.bits() >> -type.bits();
    }

    public int flags() {
        return flags;
    }

    /** Whether any of these {@link Flags} is set. */
    public boolean has(int mask) {
        return (flags & mask) != 0;
    }

    public void setFlags(int flags) {
        this.flags = flags;
    }

    public void addFlags(int mask) {
        flags |= mask;
    }

    public void clearFlags(int mask) {
        flags &= ~mask;
    }

    public boolean isDivergent() {
        return has(Flags.DIVERGENT);
    }

    public @Nullable Detail detail() {
        return detail;
    }

    /** The detail, which the caller knows to be of this class. */
    public <T extends Detail> T detail(Class<T> kind) {
        return kind.cast(Objects.requireNonNull(detail));
    }

    /** Sets the detail. An access that is volatile or orders others also pins the node. */
    public void setDetail(@Nullable Detail detail) {
        this.detail = detail;
        if (detail instanceof Access access
                && (access.is(Access.VOLATILE) || access.ordering().compareTo(Access.Ordering.MONOTONIC) >= 0)) {
            flags |= Flags.PINNED;
        }
    }

    /** Whether this is a source operation, or a sized one that does the same. */
    public boolean does(Op general) {
        return op.general() == general;
    }

    /** What {@link Function#intrinsic()} says of the callee of an {@link Op#INTRINSIC}; empty for any other node. */
    public String intrinsic() {
        return op == Op.INTRINSIC && detail instanceof Function callee ? callee.intrinsic() : "";
    }

    /** Whether this is a stack slot that can have a fixed place in the frame. */
    public boolean isStaticAlloca() {
        return op == Op.ALLOCA
                && arg(0).isConstant()
                && block() == block().function().entry();
    }

    /** Whether this is llvm.lifetime.start or llvm.lifetime.end. */
    public boolean marksLifetime() {
        return op == Op.INTRINSIC && arguments.length > 0 && intrinsic().startsWith("lifetime.");
    }

    public Access access() {
        return (Access) Objects.requireNonNull(detail);
    }

    public Bank bank() {
        return bank;
    }

    public void setBank(Bank bank) {
        this.bank = bank;
    }

    /** The physical operand that holds the value, once its bank is allocated. */
    public int register() {
        return register;
    }

    public void setRegister(int register) {
        this.register = register;
    }

    public Opcode opcode() {
        return Objects.requireNonNull(opcode);
    }

    /** Makes this a machine instruction in its most general encoding, with the effects that the opcode has. */
    public void setOpcode(Opcode opcode) {
        this.op = Op.MACHINE;
        this.opcode = opcode;
        this.encoding = opcode.generalEncoding();
        this.modifiers = opcode.defaultModifiers();
        flags |= (opcode.has(Trait.LOAD) ? Flags.READS : 0)
                | (opcode.has(Trait.STORE) || opcode.has(Trait.TO_LDS) ? Flags.WRITES : 0)
                | (opcode.has(Trait.CROSS_LANE) || opcode.has(Trait.MATRIX) ? Flags.CONVERGENT : 0)
                | (opcode.has(Trait.WRITES_EXEC) ? Flags.PINNED : 0);
        if (opcode.has(Trait.SIDE_EFFECT) || opcode.has(Trait.WAIT) || opcode.has(Trait.CACHE_CONTROL)) {
            flags |= Flags.READS | Flags.WRITES | Flags.PINNED;
        }
    }

    /** Changes to an opcode with the same effects, and keeps encoding and modifiers. */
    public void replaceOpcode(Opcode other) {
        this.opcode = other;
    }

    public Encoding encoding() {
        return encoding;
    }

    public void setEncoding(Encoding encoding) {
        this.encoding = encoding;
    }

    /** The {@link wavesmith.isa.Modifiers} of a machine instruction; the cache bits of a sized memory operation. */
    public long modifiers() {
        return modifiers;
    }

    public void setModifiers(long modifiers) {
        this.modifiers = modifiers;
    }

    /** Takes over everything that another node of the same operation says apart from its arguments. */
    public void copyPayload(Node other) {
        immediate = other.immediate;
        flags = other.flags;
        detail = other.detail;
        bank = other.bank;
        opcode = other.opcode;
        encoding = other.encoding;
        modifiers = other.modifiers;
    }

    /** Whether the two would give the same value from the same arguments, effects aside. */
    public boolean samePayload(Node other) {
        return op == other.op
                && immediate == other.immediate
                && opcode == other.opcode
                && modifiers == other.modifiers
                && encoding == other.encoding
                && bank == other.bank
                && ((flags ^ other.flags) & (Flags.SIGN_EXTENDS | Flags.THROUGH_GOT)) == 0
                && type.equals(other.type)
                && Objects.equals(detail, other.detail);
    }

    @Override
    public String toString() {
        return "%" + id + " = " + (opcode != null ? opcode : op);
    }
}
