package wavesmith.emulator.state;

import java.util.ArrayList;
import java.util.List;
import java.util.function.LongConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The 64-bit address space of one launch. Allocations lie gigabytes apart, so that a stray address
 * hits none, and each starts just below a multiple of 4 GiB, so that a lost carry shows.
 */
public final class GlobalMemory {
    /** The high halves of the flat addresses that stand for LDS and for scratch. */
    public static final int SHARED_APERTURE = 0x1_0000;

    public static final int PRIVATE_APERTURE = 0x2_0000;

    /** The top bits of the flat addresses of scratch, where those name a wave and a lane. */
    public static final int SCRATCH_TAG = 5;

    public static final int SCRATCH_TAG_SHIFT = 58;

    /** The high half of the address at which a buffer resource finds the wave's scratch. */
    public static final int SCRATCH_BACKING = 0x7fff;

    /** What a kernel must add to the scratch base that it is given, where hardware leaves that to it. The sum carries. */
    public static final int SCRATCH_WAVE_OFFSET = 0x400;

    /** Where the scratch of a dispatch starts in that of its queue, which gfx7 and gfx8 are told in place of an address. */
    public static final int SCRATCH_DISPATCH_OFFSET = 0x12000;

    /** Where the code object is loaded. Its text and its constants usually fall on either side of a carry. */
    public static final long IMAGE_BASE = slotAddress(0) - 0x1000;

    private static final int SLOT_BITS = 34;
    private static final int ALIGNMENT = 256;

    /** Sharing needs four bytes more for each writable one, and must leave the heap room. */
    private static final int HEAP_PER_SHARED_BYTE = 12;

    private final List<Region> segments;
    private final List<Region> allocations = new ArrayList<>();
    private @Nullable LongConsumer turns;

    /** Starts with the segments of a code object, in ascending order from {@link #IMAGE_BASE}. */
    public GlobalMemory(List<Region> segments) {
        this.segments = segments;
    }

    /** Makes these bytes addressable, without a copy, and returns their address. */
    public long allocate(String name, byte[] contents, boolean writable) {
        long base = slotAddress(allocations.size() + 1) - ALIGNMENT;
        allocations.add(new Region(name, base, contents, writable));
        return base;
    }

    /** Starts a kernel, which sees all that earlier ones have stored. */
    public void forgetWriters() {
        segments.forEach(Region::forgetWriters);
    }

    /**
     * Lets workgroups on several threads use the memory, unless it is too large for that. An access that comes out of
     * their order then fails.
     *
     * @param turns waits until the workgroups before a given one have ended
     */
    public boolean beginSharing(LongConsumer turns) {
        long bytes = writable().mapToLong(Region::size).sum();
        if (bytes > Runtime.getRuntime().maxMemory() / HEAP_PER_SHARED_BYTE) {
            return false;
        }
        writable().forEach(Region::beginSharing);
        this.turns = turns;
        return true;
    }

    /** Keeps what was stored while the memory was shared, or undoes it. */
    public void endSharing(boolean keepsStores) {
        writable().forEach(region -> region.endSharing(keepsStores));
        turns = null;
    }

    void awaitTurn(long workgroup) {
        if (turns != null) {
            turns.accept(workgroup);
        }
    }

    private Stream<Region> writable() {
        return Stream.concat(segments.stream(), allocations.stream()).filter(Region::isWritable);
    }

    /** Returns the region that an address is in or near. */
    public Region regionAt(long address) {
        long slot = (address >>> SLOT_BITS) - 1;
        if (slot > 0 && slot <= allocations.size()) {
            return allocations.get((int) slot - 1);
        } else if (slot == 0) {
            return segmentAt(address);
        }
        throw new Fault("out of bounds: no memory is allocated at address 0x%x".formatted(address));
    }

    private Region segmentAt(long address) {
        int index = segments.size() - 1;
        while (index > 0 && segments.get(index).base() > address) {
            index--;
        }
        return segments.get(index);
    }

    private static long slotAddress(long slot) {
        return ((slot + 1) << SLOT_BITS) + (1L << Integer.SIZE);
    }
}
