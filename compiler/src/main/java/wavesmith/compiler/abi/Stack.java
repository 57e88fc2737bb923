package wavesmith.compiler.abi;

import wavesmith.compiler.ir.Access;
import wavesmith.compiler.ir.AddressSpace;
import wavesmith.compiler.ir.Bank;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Builder;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Frame;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Predicate;
import wavesmith.compiler.ir.Type;
import wavesmith.isa.Opcodes;

/** Builds the addresses of, and the accesses to, a function's stack. It grows upwards, in bytes of one lane. */
public final class Stack {
    private static final int COPY_STEP = 16;

    /** Accesses to memory that is given back must not move past the change of the stack pointer. */
    private static final int IN_ORDER = Flags.READS | Flags.WRITES | Flags.PINNED;

    private final Function function;
    private final Builder builder;

    public Stack(Builder builder) {
        this.function = builder.function();
        this.builder = builder;
    }

    /** The address of a byte of the frame. */
    Node frame(long offset) {
        return function.isKernel()
                ? builder.i32(offset)
                : add(function.register(Convention.frameBase(function)), offset);
    }

    /** The first free byte, where a callee's frame will start. */
    public Node top() {
        Node pointer = function.register(Convention.STACK_POINTER);
        if (function.frame().isDynamic()) {
            pointer = builder.machine(Opcodes.S_MOV_B32, pointer);
            pointer.addFlags(IN_ORDER);
        }
        return shift(Op.LSHR32, pointer);
    }

    /** Makes a uniform address the first free byte. */
    public void setTop(Node address) {
        Node move = builder.machine(Opcodes.S_MOV_B32, shift(Op.SHL32, address));
        move.addFlags(IN_ORDER);
        move.setBank(Bank.SCALAR);
        move.setRegister(Convention.STACK_POINTER);
    }

    private Node shift(Op direction, Node pointer) {
        int bits = Convention.stackShift(function.target());
        return bits == 0 ? pointer : builder.op(direction, pointer, builder.i32(bits));
    }

    Node add(Node address, long offset) {
        if (offset == 0) {
            return address;
        }
        Node sum = builder.op(Op.ADD32, address, builder.i32(offset));
        sum.addFlags(Flags.NO_UNSIGNED_WRAP);
        return sum;
    }

    Node load(Node base, int offset, int bytes) {
        Type type = Type.dwords(Math.ceilDiv(bytes, 4));
        return builder.withDetail(Op.LOAD, type, Access.plain(AddressSpace.PRIVATE, bytes, 1), add(base, offset));
    }

    void store(Node base, int offset, int bytes, Node value) {
        builder.withDetail(Op.STORE, Type.VOID, Access.plain(AddressSpace.PRIVATE, bytes, 1), add(base, offset), value);
    }

    /** Copies an argument that is passed by value. */
    void copy(Node source, Node base, int offset, int bytes) {
        int done = 0;
        while (done < bytes) {
            int step = Math.min(COPY_STEP, Integer.highestOneBit(bytes - done));
            store(base, offset + done, step, load(source, done, step));
            done += step;
        }
    }

    /** Replaces a dynamic allocation. The wave has one stack pointer, so it moves by the most that a lane asks for. */
    void allocate(Node alloca) {
        Node bytes = alloca.arg(0).isConstant() ? alloca.arg(0) : waveMaximum(alloca);
        builder.before(alloca);
        Node start = alloca.immediate() > Frame.ALIGNMENT ? alignUp(top(), alloca.immediate()) : top();
        setTop(alignUp(builder.op(Op.ADD32, start, bytes), Frame.ALIGNMENT));
        alloca.replaceWith(start);
    }

    private Node alignUp(Node address, long alignment) {
        return builder.op(Op.AND32, add(address, alignment - 1), builder.i32(-alignment));
    }

    /** Loops while some lane's size exceeds the largest one seen, and takes that lane's. */
    private Node waveMaximum(Node alloca) {
        Node size = alloca.arg(0);
        Block before = alloca.block();
        Block after = before.splitBefore(alloca);
        Block test = function.newBlock();
        Block raise = function.newBlock();
        builder.atEnd(before);
        builder.jump(test);

        builder.atEnd(test);
        Node largest = builder.phi(test, Type.I32, builder.i32(0));
        Type mask = Type.dwords(function.target().laneMaskWidth());
        boolean isWide = mask.dwords() == 2;
        Node larger = builder.add(Op.BALLOT, mask, 0, builder.compare(Op.ICMP32, Predicate.UGT, size, largest));
        Node any = builder.compare(isWide ? Op.ICMP64 : Op.ICMP32, Predicate.NE, larger, function.constant(mask, 0));
        builder.branch(any, raise, after);

        builder.atEnd(raise);
        Node lane = builder.machine(isWide ? Opcodes.S_CTZ_I32_B64 : Opcodes.S_CTZ_I32_B32, larger);
        largest.addArg(builder.machine(Opcodes.V_READLANE_B32, size, lane));
        builder.jump(test);
        return largest;
    }
}
