package wavesmith.compiler.abi;

import wavesmith.compiler.analysis.AccessWidths;
import wavesmith.compiler.ir.Access;
import wavesmith.compiler.ir.AddressSpace;
import wavesmith.compiler.ir.Bank;
import wavesmith.compiler.ir.Builder;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Type;
import wavesmith.isa.Feature;
import wavesmith.isa.Opcodes;

/** Builds the addresses of, and the accesses to, a function's stack. It grows upwards, in bytes of one lane. */
final class Stack {
    private static final int COPY_STEP = 16;

    /** Uses of the stack pointer, calls among them, keep their order with its changes. */
    private static final int IN_ORDER = Flags.READS | Flags.WRITES | Flags.PINNED;

    private final Function function;
    private final Builder builder;

    Stack(Builder builder) {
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
    Node top() {
        Node pointer = function.register(Convention.STACK_POINTER);
        if (function.frame().isDynamic()) {
            pointer = builder.machine(Opcodes.S_MOV_B32, pointer);
            pointer.addFlags(IN_ORDER);
        }
        return shift(Op.LSHR32, pointer);
    }

    /** Makes a uniform address the first free byte. */
    void setTop(Node address) {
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
        return builder.withDetail(Op.LOAD, type, accessOf(bytes), add(base, offset));
    }

    void store(Node base, int offset, int bytes, Node value) {
        builder.withDetail(Op.STORE, Type.VOID, accessOf(bytes), add(base, offset), value);
    }

    private Access accessOf(int bytes) {
        return Access.plain(
                AddressSpace.PRIVATE,
                bytes,
                function.target().has(Feature.ALIGNED_SEGMENTS) ? Math.min(bytes, Integer.BYTES) : 1);
    }

    /** Copies an argument that is passed by value. */
    void copy(Node source, Node base, int offset, int bytes) {
        // The source may have any alignment.
        int longest = Math.min(COPY_STEP, AccessWidths.widest(function.target(), AddressSpace.PRIVATE, 1));
        int done = 0;
        while (done < bytes) {
            int step = Math.min(longest, Integer.highestOneBit(bytes - done));
            store(base, offset + done, step, load(source, done, step));
            done += step;
        }
    }
}
