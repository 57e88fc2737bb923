package wavesmith.compiler.prepare;

import java.util.ArrayList;
import java.util.List;
import wavesmith.compiler.ir.Access;
import wavesmith.compiler.ir.AddressSpace;
import wavesmith.compiler.ir.Builder;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Type;

/** Recognizes memcpy, memmove and memset, and turns short ones into loads and stores so that a slot can be promoted. */
final class Transfers {
    private static final int MAX_BYTES = 256;

    private Transfers() {}

    static boolean isTransfer(Node node) {
        return switch (node.intrinsic()) {
            case "memcpy", "memcpy.inline", "memmove", "memset", "memset.inline" -> node.argCount() == 4;
            default -> false;
        };
    }

    static boolean isExpandable(Node node) {
        return isTransfer(node)
                && node.arg(2).isConstant()
                && Long.compareUnsigned(node.arg(2).immediate(), MAX_BYTES) <= 0
                && node.arg(3).isConstant(0);
    }

    /** All loads come before the stores, since the two ranges of a memmove may overlap. */
    static void expand(Node transfer, Builder builder) {
        builder.before(transfer);
        int length = (int) transfer.arg(2).immediate();
        Node source = transfer.arg(1);
        List<Node> pieces = new ArrayList<>();
        for (int done = 0; done < length; done += (int) pieces.getLast().type().storeSize()) {
            Type type = Type.integer(8 * Math.min(4, Integer.highestOneBit(length - done)));
            pieces.add(
                    source.type().isPointer()
                            ? builder.withDetail(
                                    Op.LOAD, type, access(transfer, 1, done, type), at(builder, source, done))
                            : repeat(builder, source, type));
        }
        int done = 0;
        for (Node piece : pieces) {
            Access access = access(transfer, 0, done, piece.type());
            builder.withDetail(Op.STORE, Type.VOID, access, at(builder, transfer.arg(0), done), piece);
            done += access.bytes();
        }
        transfer.remove();
    }

    private static Access access(Node transfer, int argument, int offset, Type type) {
        int alignment = 1 << (int) (transfer.immediate() >>> (8 * argument) & 0xff);
        return Access.plain(transfer.arg(argument).type().addressSpace(), 0, alignment)
                .part(offset, (int) type.storeSize());
    }

    private static Node at(Builder builder, Node base, int offset) {
        if (offset == 0) {
            return base;
        }
        Type index = Type.integer(AddressSpace.indexBits(base.type().addressSpace()));
        Node address =
                builder.add(Op.PTRADD, base.type(), 0, base, builder.function().constant(index, offset));
        address.addFlags(Flags.IN_BOUNDS | Flags.NO_UNSIGNED_WRAP);
        return address;
    }

    private static Node repeat(Builder builder, Node value, Type type) {
        if (value.isConstant()) {
            return builder.function().constant(type, value.immediate() * 0x01010101);
        }
        if (type.bits() == 8) {
            return value;
        }
        Node wide = builder.add(Op.ZEXT, type, 0, value);
        return builder.add(Op.MUL, type, 0, wide, builder.function().constant(type, 0x01010101));
    }
}
