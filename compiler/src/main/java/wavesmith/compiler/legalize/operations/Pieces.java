package wavesmith.compiler.legalize.operations;

import java.util.ArrayList;
import java.util.List;
import wavesmith.compiler.ir.Node;
import wavesmith.isa.Opcodes;

/** Cuts a run of bytes into the accesses that exist: whole dwords first, then two bytes, then one. */
public final class Pieces {
    /** Loads {@code bytes} bytes at an offset. */
    public interface Load {
        Node at(int offset, int bytes);
    }

    /** Stores the lowest {@code bytes} bytes of some dwords at an offset. */
    public interface Store {
        void at(int offset, int bytes, Node data);
    }

    private Pieces() {}

    private static int size(SizedBuilder code, int bytesLeft, int most) {
        int size = Math.min(most, bytesLeft >= 4 ? bytesLeft & ~3 : Math.min(2, bytesLeft));
        return size == 12 && most == BufferOpcodes.MAX_BYTES && !code.has(Opcodes.BUFFER_LOAD_B96) ? 8 : size;
    }

    /** Gives all bytes, in as many dwords as they need. No access is longer than {@code most}. */
    public static Node load(SizedBuilder code, int bytes, int most, Load load) {
        if (size(code, bytes, most) == bytes) {
            return load.at(0, bytes);
        }
        List<Node> pieces = new ArrayList<>();
        for (int done = 0; done < bytes; done += size(code, bytes - done, most)) {
            Node piece = load.at(done, size(code, bytes - done, most));
            if (done % 4 != 0) {
                Node below = pieces.removeLast();
                piece = most == 1
                        ? code.or(below, code.shl(piece, 8 * (done % 4)))
                        : Packing.halves(code, below, piece);
            }
            pieces.add(piece);
        }
        return code.tuple(pieces.toArray(new Node[0]));
    }

    public static void store(SizedBuilder code, Node data, int bytes, int most, Store store) {
        for (int done = 0; done < bytes; done += size(code, bytes - done, most)) {
            int size = size(code, bytes - done, most);
            store.at(done, size, code.lshr(code.extract(data, done / 4, Math.ceilDiv(size, 4)), 8 * (done % 4)));
        }
    }
}
