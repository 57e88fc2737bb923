package wavesmith.emulator.texture;

/** The geometry of a ray test. Each array has three coordinates. */
public record Ray(double extent, double[] origin, double[] direction, double[] inverseDirection) {
    /** The distances at which the ray's line enters and leaves a box. It misses if they are out of order, or NaN. */
    record Span(double entry, double exit) {}

    /**
     * Where the ray meets a triangle's plane. The distance, and the weight of each vertex, have yet to be divided by the
     * denominator, which is positive if the ray sees the vertices counterclockwise.
     */
    record Crossing(double distance, double denominator, double[] weights) {
        boolean isHit() {
            boolean isInside = denominator != 0 && distance / denominator >= 0;
            for (double weight : weights) {
                isInside &= weight / denominator >= 0;
            }
            return isInside;
        }
    }

    Span through(double[] lowCorner, double[] highCorner) {
        double entry = Double.NEGATIVE_INFINITY;
        double exit = Double.POSITIVE_INFINITY;
        for (int axis = 0; axis < 3; axis++) {
            // An infinite factor would give NaN for a ray that runs within a face.
            double inverse = Math.max(-Float.MAX_VALUE, Math.min(inverseDirection[axis], Float.MAX_VALUE));
            double low = (lowCorner[axis] - origin[axis]) * inverse;
            double high = (highCorner[axis] - origin[axis]) * inverse;
            entry = Math.max(entry, inverse < 0 ? high : low);
            exit = Math.min(exit, inverse < 0 ? low : high);
        }
        return new Span(entry, exit);
    }

    /** Each weight is the volume that the direction spans with the two other vertices, as seen from the origin. */
    Crossing across(double[] first, double[] second, double[] third) {
        double[] a = fromOrigin(first);
        double[] b = fromOrigin(second);
        double[] c = fromOrigin(third);
        double[] weights = {volume(direction, c, b), volume(direction, a, c), volume(direction, b, a)};
        return new Crossing(volume(a, c, b), weights[0] + weights[1] + weights[2], weights);
    }

    private double[] fromOrigin(double[] point) {
        return new double[] {point[0] - origin[0], point[1] - origin[1], point[2] - origin[2]};
    }

    private static double volume(double[] u, double[] v, double[] w) {
        return u[0] * (v[1] * w[2] - v[2] * w[1])
                + u[1] * (v[2] * w[0] - v[0] * w[2])
                + u[2] * (v[0] * w[1] - v[1] * w[0]);
    }
}
