package wavesmith.emulator.state;

import java.util.Arrays;

/** The addresses that the memory instruction at hand has touched, for the timing model. */
public final class Touches {
    /** The touches of one memory, of a dword at most each, in the order of the lanes. */
    public static final class Addresses {
        private long[] addresses = new long[64];
        private int[] lanes = new int[64];
        private int count;

        public int count() {
            return count;
        }

        public long address(int index) {
            return addresses[index];
        }

        public int lane(int index) {
            return lanes[index];
        }

        private void add(int lane, long address) {
            if (count == lanes.length) {
                addresses = Arrays.copyOf(addresses, 2 * count);
                lanes = Arrays.copyOf(lanes, 2 * count);
            }
            addresses[count] = address;
            lanes[count++] = lane;
        }
    }

    public final Addresses global = new Addresses();
    public final Addresses lds = new Addresses();
    public final Addresses scratch = new Addresses();

    /** The lane whose turn it is. */
    public int lane;

    public void clear() {
        global.count = 0;
        lds.count = 0;
        scratch.count = 0;
    }

    void add(LaneAddress.Space space, long address) {
        (space == LaneAddress.Space.LDS ? lds : space == LaneAddress.Space.GLOBAL ? global : scratch)
                .add(lane, address);
    }
}
