package wavesmith.compiler.opt;

import wavesmith.compiler.ir.Detail;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;

/** Finds the lanes of vectors among the values that they were built from. */
final class VectorLanes {
    private static final int MAX_STEPS = 64;

    private final SimplifyingBuilder builder;

    VectorLanes(SimplifyingBuilder builder) {
        this.builder = builder;
    }

    /** A simpler value; or the node itself, which may have changed. */
    Node simplify(Node node) {
        return switch (node.op()) {
            case EXTRACTELEMENT -> element(node);
            case INSERTELEMENT -> rebuiltVector(node);
            case SHUFFLEVECTOR -> keepsLanes(node) ? node.arg(0) : node;
            default -> node;
        };
    }

    private static boolean isLane(Node index, Node vector) {
        return index.isConstant()
                && Long.compareUnsigned(index.immediate(), vector.type().lanes()) < 0;
    }

    private Node element(Node node) {
        Node vector = node.arg(0);
        if (!isLane(node.arg(1), vector)) {
            return node;
        }
        int lane = (int) node.arg(1).immediate();
        for (int step = 0; step < MAX_STEPS; step++) {
            if (vector.is(Op.INSERTELEMENT) && isLane(vector.arg(2), vector)) {
                if (vector.arg(2).immediate() == lane) {
                    return vector.arg(1);
                }
                vector = vector.arg(0);
            } else if (vector.is(Op.SHUFFLEVECTOR) && indices(vector)[lane] >= 0) {
                int lanes = vector.arg(0).type().lanes();
                int chosen = indices(vector)[lane];
                vector = vector.arg(chosen / lanes);
                lane = chosen % lanes;
            } else {
                break;
            }
        }
        if (vector.is(Op.AGGREGATE) || vector.is(Op.UNDEF)) {
            return vector.is(Op.UNDEF) ? builder.function().undef(node.type()) : vector.arg(lane);
        }
        builder.setArgument(node, 0, vector);
        node.setArg(1, builder.i32(lane));
        return node;
    }

    /** A value that was copied through memory in pieces comes back as all its lanes, inserted from the first on. */
    private static Node rebuiltVector(Node node) {
        Node source = node.arg(1).is(Op.EXTRACTELEMENT) ? node.arg(1).arg(0) : node;
        Node link = node;
        for (int lane = node.type().lanes() - 1; lane >= 0; lane--) {
            boolean isCopy = link.is(Op.INSERTELEMENT)
                    && isLane(link.arg(2), link)
                    && link.arg(2).immediate() == lane
                    && link.arg(1).is(Op.EXTRACTELEMENT)
                    && link.arg(1).arg(0) == source
                    && isLane(link.arg(1).arg(1), source)
                    && link.arg(1).arg(1).immediate() == lane;
            if (!isCopy) {
                return node;
            }
            link = link.arg(0);
        }
        return source.type().equals(node.type()) ? source : node;
    }

    private static boolean keepsLanes(Node shuffle) {
        int[] indices = indices(shuffle);
        for (int lane = 0; lane < indices.length; lane++) {
            if (indices[lane] >= 0 && indices[lane] != lane) {
                return false;
            }
        }
        return shuffle.type().equals(shuffle.arg(0).type());
    }

    private static int[] indices(Node node) {
        return node.detail(Detail.Indices.class).values();
    }
}
