package wavesmith.emulator.state;

import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The barriers of one workgroup that count signals: its named ones, and that of its cluster. See "Barriers" in the CDNA 5 manual.
 * The workgroup's own barrier completes when all waves wait, so here it only knows whether it has been signalled.
 */
public final class Barriers {
    public static final int WORKGROUP = -1;
    public static final int CLUSTER = -3;

    /** A count of signals, and the waves that hear of its completion. */
    public static final class Counter {
        private final Set<Wave> listeners = new HashSet<>();
        private final Set<Wave> notified = new HashSet<>();
        private int members;
        private int signals;

        /** Returns the barrier of a cluster of so many workgroups. */
        public static Counter of(int members) {
            Counter counter = new Counter();
            counter.members = members;
            return counter;
        }

        private void completeIfDue() {
            if (signals >= members && signals > 0) {
                signals = 0;
                notified.addAll(listeners);
            }
        }
    }

    private final Counter[] named;
    private final @Nullable Counter cluster;
    private final int placeInCluster;
    private final Counter own = new Counter();
    private final Map<Wave, Counter> joined = new HashMap<>();
    private final Map<Wave, Counter> awaited = new HashMap<>();

    private boolean areOthersInUse;

    public Barriers(int namedBarriers, @Nullable Counter cluster, int placeInCluster) {
        this.named = new Counter[namedBarriers];
        this.cluster = cluster;
        this.placeInCluster = placeInCluster;
        Arrays.setAll(named, _ -> new Counter());
    }

    public void add(Wave wave) {
        own.members++;
        if (cluster != null) {
            cluster.listeners.add(wave);
        }
    }

    /** Returns the hardware register IB_STS2, with a number for the cluster and the workgroup's place in it. */
    public int clusterStatus() {
        return cluster == null ? 0 : 1 << 6 | placeInCluster << 21;
    }

    /** Counts a signal, after setting a named barrier's members unless that is 0. Returns whether it is the first. */
    public boolean signal(int number, int members) {
        Counter counter = find(number);
        if (counter == null) {
            return false;
        }
        counter.members = members > 0 && number > 0 ? members : counter.members;
        boolean isFirst = counter.signals++ == 0;
        if (number != WORKGROUP) {
            counter.completeIfDue();
        }
        return isFirst;
    }

    public void initialize(int number, int members) {
        Counter counter = number > 0 ? find(number) : null;
        if (counter != null) {
            counter.members = members > 0 ? members : counter.members;
            counter.signals = 0;
        }
    }

    public void join(Wave wave, int number) {
        Counter left = joined.remove(wave);
        if (left != null) {
            left.listeners.remove(wave);
            left.notified.remove(wave);
        }
        Counter counter = number > 0 ? find(number) : null;
        if (counter != null) {
            joined.put(wave, counter);
            counter.listeners.add(wave);
        }
    }

    /** Returns whether the wave was the last member. */
    public boolean leave(Wave wave) {
        Counter counter = joined.get(wave);
        if (counter == null) {
            return false;
        }
        join(wave, 0);
        counter.members--;
        counter.completeIfDue();
        return counter.members == 0;
    }

    /** Any number from zero up stands for the named barrier that the wave has joined. */
    public void await(Wave wave, int number) {
        Counter counter = number >= 0 ? joined.get(wave) : find(number);
        if (number == WORKGROUP) {
            wave.status = Wave.Status.AT_BARRIER;
        } else if (counter != null) {
            awaited.put(wave, counter);
            wave.status = Wave.Status.AT_OTHER_BARRIER;
        }
    }

    public boolean letsPass(Wave wave) {
        return Objects.requireNonNull(awaited.get(wave)).notified.contains(wave);
    }

    public void pass(Wave wave) {
        Objects.requireNonNull(awaited.remove(wave)).notified.remove(wave);
        areOthersInUse = true;
        wave.status = Wave.Status.RUNNING;
    }

    public void noteArrivalInLds() {
        areOthersInUse = true;
    }

    /** Returns whether waves have met at any barrier but the workgroup's own, so that counting those no longer orders them. */
    public boolean areOthersInUse() {
        return areOthersInUse;
    }

    /** Returns what s_get_barrier_state gives. */
    public int state(int number) {
        Counter counter = find(number);
        return (named.length / 4) << 24 | (counter == null ? 0 : counter.signals << 16 | counter.members << 4 | 1);
    }

    /** Notes that all waves leave the workgroup's own barrier. */
    public void releaseWorkgroup() {
        own.signals = 0;
    }

    /** Notes that a wave has ended. A workgroup that ends leaves its cluster's barrier. */
    public void remove() {
        if (--own.members == 0 && cluster != null) {
            cluster.members--;
            cluster.completeIfDue();
        }
    }

    /** Instructions that name a barrier which does not exist do nothing. */
    private @Nullable Counter find(int number) {
        if (number > 0) {
            return number <= named.length ? named[number - 1] : null;
        }
        return number == WORKGROUP ? own : number == CLUSTER ? cluster : null;
    }
}
