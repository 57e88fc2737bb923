package wavesmith.emulator.state;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The GDS of one launch: its ordered counters, which start at zero, and the queue in which waves take turns at them. */
public final class GlobalDataShare {
    private static final int BYTES = 64 * 1024;

    private final List<Wave> queue = new ArrayList<>();
    private final boolean isOpen;
    private @Nullable Region counters;

    public GlobalDataShare() {
        this(true);
    }

    private GlobalDataShare(boolean isOpen) {
        this.isOpen = isOpen;
    }

    /** Returns one for workgroups that run at once. It fails any wave that wants a turn. */
    public static GlobalDataShare closed() {
        return new GlobalDataShare(false);
    }

    public Region counters() {
        if (counters == null) {
            counters = new Region("GDS", 0, new byte[BYTES], true);
        }
        return counters;
    }

    /** Puts a new wave behind all that were created before it. */
    public void enqueue(Wave wave) {
        if (isOpen) {
            queue.removeIf(older -> older.status == Wave.Status.ENDED);
            queue.add(wave);
        }
    }

    /** Returns whether every older wave has released the counters or ended, and fails if one never will. */
    public boolean isTurnOf(Wave wave) {
        if (!isOpen) {
            throw new Fault("the ordered counters need the workgroups to run in order");
        }
        for (Wave older : queue.subList(0, queue.indexOf(wave))) {
            if (older.status != Wave.Status.ENDED && older.orderedReleases <= wave.orderedReleases) {
                if (older.status == Wave.Status.AT_BARRIER) {
                    throw new Fault("deadlock: wave %d is at a barrier and has not released the ordered counters"
                            .formatted(older.number));
                }
                return false;
            }
        }
        return true;
    }
}
