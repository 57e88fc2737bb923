package wavesmith.compiler.analysis;

import wavesmith.compiler.ir.Builder;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.isa.Trait;

/** A sized address as a base and a constant offset. */
public final class Addresses {
    private Addresses() {}

    /** An address without its constant offset. */
    public static Node baseOf(Node address) {
        return hasOffset(address) ? address.arg(0) : address;
    }

    /** An address without any of its constant offsets. */
    public static Node rootOf(Node address) {
        return hasOffset(address) ? rootOf(address.arg(0)) : address;
    }

    /** Whether the node is a load that transposes. Its first argument is a whole address, like that of a plain load. */
    public static boolean isTransposingLoad(Node node) {
        return node.is(Op.MACHINE)
                && node.opcode().has(Trait.LOAD)
                && node.opcode().has(Trait.CROSS_LANE);
    }

    public static long offsetOf(Node address) {
        return hasOffset(address) ? address.arg(1).signedValue() : 0;
    }

    private static boolean hasOffset(Node address) {
        return (address.is(Op.ADD32) || address.is(Op.ADD64)) && address.arg(1).isConstant();
    }

    /** The address of a later byte of the same object. */
    public static Node displace(Builder builder, Node address, long bytes) {
        if (bytes == 0) {
            return address;
        }
        Node distance = builder.function().constant(address.type(), bytes);
        Node sum = builder.op(address.type().dwords() == 1 ? Op.ADD32 : Op.ADD64, address, distance);
        sum.addFlags(Flags.IN_BOUNDS | (bytes > 0 ? Flags.NO_UNSIGNED_WRAP : 0));
        return sum;
    }
}
