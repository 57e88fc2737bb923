package wavesmith.emulator.dispatch;

import java.util.Arrays;
import java.util.List;
import wavesmith.emulator.state.Fault;
import wavesmith.isa.object.KernelMetadata;

/** The sizes of a launch, checked against the kernel and filled up to three dimensions. */
final class Grid {
    private static final long LARGEST_SIZE = 0xffff_ffffL;

    private static final int MOST_IN_CLUSTER = 16;

    private final int dimensions;
    private final long[] global;
    private final long[] local;
    private final long[] offset;
    private final long[] cluster;
    private final boolean hasClusters;

    Grid(Request request, KernelMetadata kernel) {
        this.dimensions = request.global().size();
        this.global = threeOf(request.global(), 1);
        this.offset = threeOf(request.offset(), 0);
        this.cluster = threeOf(kernel.clusterSize(), 1);
        this.hasClusters = !kernel.clusterSize().isEmpty();
        long[] required = threeOf(kernel.requiredWorkgroupSize(), 1);
        boolean isFixed = !kernel.requiredWorkgroupSize().isEmpty();
        this.local =
                !request.local().isEmpty() ? threeOf(request.local(), 1) : isFixed ? required : largestDivisor(kernel);
        if (request.local().size() > dimensions || request.offset().size() > dimensions) {
            throw new Fault("the local size and the offset cannot have more dimensions than the global size");
        } else if (isFixed && !Arrays.equals(local, required)) {
            throw new Fault("the kernel requires workgroups of %s, not %s"
                    .formatted(Arrays.toString(required), Arrays.toString(local)));
        } else if ((double) local[0] * (double) local[1] * (double) local[2] > kernel.maxFlatWorkgroupSize()) {
            throw new Fault("the kernel allows %d work items in a workgroup, not %s"
                    .formatted(kernel.maxFlatWorkgroupSize(), Arrays.toString(local)));
        }
        for (int axis = 0; axis < 3; axis++) {
            if (global[axis] > LARGEST_SIZE) {
                throw new Fault("a global size cannot exceed " + LARGEST_SIZE);
            } else if (cluster[axis] < 1 || cluster[axis] > MOST_IN_CLUSTER || groups(axis) % cluster[axis] != 0) {
                throw new Fault("the kernel requires whole clusters, but %d workgroups are no multiple of %d"
                        .formatted(groups(axis), cluster[axis]));
            } else if (kernel.uniformWorkgroupSize() && global[axis] % local[axis] != 0) {
                throw new Fault("the kernel requires whole workgroups, but %d is no multiple of %d"
                        .formatted(global[axis], local[axis]));
            }
        }
    }

    int dimensions() {
        return dimensions;
    }

    long global(int axis) {
        return global[axis];
    }

    int local(int axis) {
        return (int) local[axis];
    }

    long offset(int axis) {
        return offset[axis];
    }

    long groups(int axis) {
        return Math.ceilDiv(global[axis], local[axis]);
    }

    /** Returns whether there is a workgroup of this number. Clusters are counted along x, then y, then z, and so are their workgroups. */
    boolean has(long workgroup) {
        return id(workgroup)[2] < groups(2);
    }

    /** Returns how many workgroups there are, or the largest long if they are more. */
    long workgroups() {
        return (long) ((double) groups(0) * groups(1) * groups(2));
    }

    long[] id(long workgroup) {
        long[] id = new long[3];
        long outer = workgroup / clusterSize();
        long inner = workgroup % clusterSize();
        for (int axis = 0; axis < 3; axis++) {
            long clusters = axis == 2 ? Long.MAX_VALUE : groups(axis) / cluster[axis];
            id[axis] = outer % clusters * cluster[axis] + inner % cluster[axis];
            outer /= clusters;
            inner /= cluster[axis];
        }
        return id;
    }

    boolean hasClusters() {
        return hasClusters;
    }

    int cluster(int axis) {
        return (int) cluster[axis];
    }

    /** Returns the workgroups of a cluster, which is 1 if there are no clusters. */
    int clusterSize() {
        return cluster(0) * cluster(1) * cluster(2);
    }

    /** Returns a workgroup's sizes. The last one along an axis may be smaller. */
    int[] extent(long[] id) {
        return new int[] {extent(0, id[0]), extent(1, id[1]), extent(2, id[2])};
    }

    private int extent(int axis, long group) {
        return (int) Math.min(local[axis], global[axis] - group * local[axis]);
    }

    private long[] largestDivisor(KernelMetadata kernel) {
        long size = Math.max(1, Math.min(global[0], kernel.maxFlatWorkgroupSize()));
        while (global[0] % size != 0) {
            size--;
        }
        return new long[] {size, 1, 1};
    }

    private static long[] threeOf(List<? extends Number> sizes, long absent) {
        long[] three = new long[3];
        Arrays.setAll(three, axis -> axis < sizes.size() ? sizes.get(axis).longValue() : absent);
        return three;
    }
}
