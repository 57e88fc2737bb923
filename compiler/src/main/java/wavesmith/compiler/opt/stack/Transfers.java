package wavesmith.compiler.opt.stack;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import wavesmith.compiler.analysis.Aliasing;
import wavesmith.compiler.ir.Access;
import wavesmith.compiler.ir.AddressSpace;
import wavesmith.compiler.ir.Builder;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Type;

/** Turns short calls of memcpy, memmove and memset into loads and stores so that a slot can be promoted. */
public final class Transfers {
    private Transfers() {}

    static boolean isExpandable(Node node, int maxBytes) {
        return Aliasing.isTransfer(node)
                && node.arg(2).isConstant()
                && Long.compareUnsigned(node.arg(2).immediate(), maxBytes) <= 0
                && node.arg(3).isConstant(0);
    }

    /**
     * All loads come before the stores, since the two ranges of a memmove may overlap.
     *
     * @param fields types to move some offsets as; the rest goes in dwords
     */
    static void expand(Node transfer, Builder builder, Map<Long, Type> fields) {
        builder.before(transfer);
        int length = (int) transfer.arg(2).immediate();
        Node source = transfer.arg(1);
        List<Node> pieces = new ArrayList<>();
        for (int done = 0; done < length; done += (int) pieces.getLast().type().storeSize()) {
            Type type = pieceAt(done, length, source.type().isPointer() || source.isConstant() ? fields : Map.of());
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

    private static Type pieceAt(int offset, int length, Map<Long, Type> fields) {
        Type field = fields.get((long) offset);
        if (field != null && field.storeSize() <= length - offset) {
            return field;
        }
        int room = 1;
        while (offset + room < length && (offset + room) % 4 != 0 && !fields.containsKey((long) offset + room)) {
            room++;
        }
        return Type.integer(8 * Integer.highestOneBit(room));
    }

    private static Access access(Node transfer, int argument, int offset, Type type) {

        return Access.plain(transfer.arg(argument).type().addressSpace(), 0, alignment(transfer, argument))
                .part(offset, (int) type.storeSize());
    }

    static int alignment(Node transfer, int argument) {
        return 1 << (int) (transfer.immediate() >>> (8 * argument) & 0xff);
    }

    static Node at(Builder builder, Node base, int offset) {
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
            return repeatConstant(builder.function(), value.immediate() * 0x0101010101010101L, type);
        }
        if (type.bits() == 8) {
            return value;
        }
        Node wide = builder.add(Op.ZEXT, type, 0, value);
        return builder.add(Op.MUL, type, 0, wide, builder.function().constant(type, 0x01010101));
    }

    private static Node repeatConstant(Function function, long bits, Type type) {
        if (!type.isVector()) {
            return function.constant(type, bits);
        }
        Node[] lanes = new Node[type.lanes()];
        Arrays.fill(lanes, function.constant(type.scalar(), bits));
        return function.aggregate(type, lanes);
    }
}
