package wavesmith.compiler.ir;

import java.util.ArrayList;
import java.util.List;
import wavesmith.isa.Feature;

/**
 * What a function's "amdgpu-cluster-dims" says of the clusters that its workgroups run in.
 *
 * @param mayBeAbsent whether the launch may have no clusters
 * @param sizes the workgroups of a cluster in each dimension; none if only the launch knows them
 */
public record ClusterShape(boolean mayBeAbsent, List<Integer> sizes) {
    private static final String ATTRIBUTE = "amdgpu-cluster-dims";
    private static final int MOST_WORKGROUPS = 16;
    private static final ClusterShape NONE = new ClusterShape(true, List.of(1, 1, 1));

    public static ClusterShape of(Function function) {
        String text = function.attributes().get(ATTRIBUTE);
        if (!function.target().has(Feature.CLUSTERS)) {
            return NONE;
        } else if (text == null) {
            return new ClusterShape(true, List.of());
        }
        String compact = text.replace(" ", "");
        if (compact.equals("0,0,0")) {
            return NONE;
        } else if (compact.equals("1024,1024,1024")) {
            return new ClusterShape(false, List.of());
        }
        List<Integer> sizes = new ArrayList<>();
        if (compact.matches("([1-9]\\d?,){2}[1-9]\\d?")) {
            for (String size : compact.split(",", -1)) {
                sizes.add(Integer.valueOf(size));
            }
        }
        ClusterShape shape = new ClusterShape(false, List.copyOf(sizes));
        if (sizes.isEmpty() || shape.workgroups() > MOST_WORKGROUPS) {
            throw new Refusal(
                    function.location(),
                    ATTRIBUTE + " of " + function + " must be three sizes of a cluster of at most " + MOST_WORKGROUPS
                            + " workgroups");
        }
        return shape;
    }

    public boolean isKnown() {
        return !sizes.isEmpty();
    }

    /** For a known shape. */
    public int workgroups() {
        return sizes.get(0) * sizes.get(1) * sizes.get(2);
    }
}
