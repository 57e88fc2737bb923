package wavesmith.compiler.legalize.operations;

import java.util.ArrayList;
import java.util.List;
import wavesmith.compiler.ir.Node;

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

    private static int size(int bytesLeft, int most) {
        return bytesLeft >= 4 ? Math.min(most, bytesLeft & ~3) : Math.min(2, bytesLeft);
    }

    /** Gives all bytes, in as many dwords as they need. No access is longer than {@code most}. */
    public static Node load(SizedBuilder code, int bytes, int most, Load load) {
        if (size(bytes, most) == bytes) {
            return load.at(0, bytes);
        }
        List<Node> pieces = new ArrayList<>();
        for (int done = 0; done < bytes; done += size(bytes - done, most)) {
            Node piece = load.at(done, size(bytes - done, most));
            pieces.add(done % 4 == 0 ? piece : Packing.halves(code, pieces.removeLast(), piece));
        }
        return code.tuple(pieces.toArray(new Node[0]));
    }

    public static void store(SizedBuilder code, Node data, int bytes, int most, Store store) {
        for (int done = 0; done < bytes; done += size(bytes - done, most)) {
            int size = size(bytes - done, most);
            store.at(done, size, code.lshr(code.extract(data, done / 4, Math.ceilDiv(size, 4)), 8 * (done % 4)));
        }
    }
}
