package wavesmith.emulator.texture;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import wavesmith.emulator.number.FloatFormat;
import wavesmith.emulator.state.Fault;
import wavesmith.emulator.state.LaneAddress;
import wavesmith.emulator.state.Wave;

/**
 * A bounding volume hierarchy, as the two halves of its resource describe it. The manuals give the resource; the layouts
 * of the nodes are those that Mesa's RADV and AMD's GPURT build, and also test in software.
 */
public record Bvh(long low, long high) {
    private static final int NODE_BYTES = 64;
    private static final int CHILDREN = 4;
    private static final int NO_CHILD = -1;
    private static final int POINTER_FLAGS_SHIFT = 54;

    // The low three bits of a pointer.
    private static final int FIRST_TRIANGLE = 0;
    private static final int SECOND_TRIANGLE = 1;
    private static final int HALF_BOXES = 4;
    private static final int FLOAT_BOXES = 5;

    private static final int RESOURCE_TYPE = 8;
    private static final int LARGEST_FIRST = 1;
    private static final int NEAREST_MIDDLE_FIRST = 2;

    private record Child(int pointer, double rank) {}

    /** Returns the four dwords that a test of one node gives. */
    public int[] test(Wave wave, long pointer, Ray ray) {
        if (field(124, 4) != RESOURCE_TYPE) {
            throw new Fault("the resource is not that of a BVH");
        }
        requireModelled(pointer >>> POINTER_FLAGS_SHIFT == 0, "flags in a node pointer");
        requireModelled(field(52, 1) == 0, "sorting triangles first");
        requireModelled(field(115, 2) == 0, "compressed nodes");
        long index = pointer >>> 3;
        if (index > field(64, 42)) {
            throw new Fault("out of bounds: tests node %d of a BVH of %d".formatted(index, field(64, 42) + 1));
        }
        LaneAddress node = LaneAddress.global(wave, (field(0, 40) << 8) + index * NODE_BYTES);
        int type = (int) pointer & 7;
        return switch (type) {
            case FIRST_TRIANGLE, SECOND_TRIANGLE -> triangle(node, type, ray);
            case HALF_BOXES -> boxes(node, FloatFormat.F16, 2, ray);
            case FLOAT_BOXES -> boxes(node, FloatFormat.F32, 4, ray);
            default -> throw new Fault("the emulator does not model BVH nodes of type " + type);
        };
    }

    /** Four pointers come first, and then the low and the high corner of each child. */
    private int[] boxes(LaneAddress node, FloatFormat format, int bytes, Ray ray) {
        double growth = 1 + field(55, 8) * 0x1p-24;
        List<Child> children = new ArrayList<>();
        for (int i = 0; i < CHILDREN; i++) {
            LaneAddress box = node.plus(CHILDREN * Integer.BYTES + 6 * bytes * i);
            Ray.Span span = ray.through(point(box, 0, format, bytes), point(box, 1, format, bytes));
            double entry = Math.max(span.entry(), 0);
            double exit = Math.min(span.exit(), ray.extent());
            double rank = switch ((int) field(53, 2)) {
                case LARGEST_FIRST -> entry - exit;
                case NEAREST_MIDDLE_FIRST -> span.entry() + span.exit();
                default -> entry;
            };
            int pointer =
                    entry <= exit * growth ? (int) node.plus(Integer.BYTES * i).load(Integer.BYTES) : NO_CHILD;
            children.add(new Child(pointer, pointer == NO_CHILD ? Double.POSITIVE_INFINITY : rank));
        }
        if (field(63, 1) != 0) {
            children.sort(Comparator.comparingDouble(Child::rank));
        }
        return children.stream().mapToInt(Child::pointer).toArray();
    }

    /** A node's two triangles share an edge. Its last dword has a byte for each, which says whose weights are returned. */
    private int[] triangle(LaneAddress node, int type, Ray ray) {
        requireModelled(field(120, 1) != 0, "triangle tests without barycentrics");
        double[][] vertices = Arrays.stream(type == FIRST_TRIANGLE ? new int[] {0, 1, 2} : new int[] {1, 3, 2})
                .mapToObj(vertex -> point(node, vertex, FloatFormat.F32, Float.BYTES))
                .toArray(double[][]::new);
        Ray.Crossing crossing = ray.across(vertices[0], vertices[1], vertices[2]);
        if (!crossing.isHit()) {
            return floats(Double.POSITIVE_INFINITY, 1, 0, 0);
        }
        int choice = (int) node.plus(NODE_BYTES - Integer.BYTES + type).load(1);
        int first = choice & 3;
        int second = choice >> 2 & 3;
        if (first == 3 || second == 3) {
            throw new Fault("the triangle node asks for the weight of a fourth vertex");
        }
        return floats(
                crossing.distance(), crossing.denominator(), crossing.weights()[first], crossing.weights()[second]);
    }

    private static double[] point(LaneAddress points, int index, FloatFormat format, int bytes) {
        double[] point = new double[3];
        Arrays.setAll(
                point,
                axis -> format.value(points.plus(bytes * (3 * index + axis)).load(bytes)));
        return point;
    }

    private static int[] floats(double... values) {
        return Arrays.stream(values)
                .mapToInt(value -> Float.floatToRawIntBits((float) value))
                .toArray();
    }

    private long field(int position, int bits) {
        return (position < Long.SIZE ? low : high) >>> (position % Long.SIZE) & ((1L << bits) - 1);
    }

    private static void requireModelled(boolean isAbsent, String feature) {
        if (!isAbsent) {
            throw new Fault("the emulator does not model " + feature);
        }
    }
}
