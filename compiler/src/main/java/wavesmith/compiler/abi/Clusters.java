package wavesmith.compiler.abi;

import static wavesmith.isa.Opcodes.S_GETREG_B32;

import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.Builder;
import wavesmith.compiler.ir.ClusterShape;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Input;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Predicate;
import wavesmith.isa.Operand;

/** Builds a workgroup's place in its cluster, and the cluster's sizes, from the registers that hold them. */
public final class Clusters {
    /** As a dimension: all three taken as one. */
    public static final int FLAT = 3;

    private static final int FIELD_BITS = 4;
    private static final int FIRST_LIMIT = 3;
    private static final int FIELDS = Operand.sgpr(Operand.TTMP0 + 6, 1);
    // Two fields of the hardware register IB_STS2. The first is zero in a launch without clusters.
    private static final int CLUSTER_NUMBER = 28 | 6 << 6 | (FIELD_BITS - 1) << 11;
    private static final int FLAT_POSITION = 28 | 21 << 6 | (FIELD_BITS - 1) << 11;

    private final Builder builder;
    private final ClusterShape shape;
    private @Nullable Node fields;

    /** It builds at the builder's position, and later calls use what earlier ones have built. */
    public Clusters(Builder builder) {
        this.builder = builder;
        this.shape = ClusterShape.of(builder.function());
    }

    /** The id in the grid of the cluster, or without clusters of the workgroup. */
    public Node gridId(int dimension) {
        Node register = builder.function()
                .register(Convention.trapTemporary(dimension == 0 ? Input.WORKGROUP_ID_X : Input.WORKGROUP_ID_Y));
        return switch (dimension) {
            case 0 -> register;
            case 1 -> builder.op(Op.AND32, register, builder.i32(0xffff));
            default -> builder.op(Op.LSHR32, register, builder.i32(16));
        };
    }

    Node workgroupId(int dimension) {
        Node cluster = gridId(dimension);
        Node limit = limit(dimension);
        if (limit.isConstant(0)) {
            return cluster;
        }
        Node size =
                limit.isConstant() ? builder.i32(limit.immediate() + 1) : builder.op(Op.ADD32, limit, builder.i32(1));
        return builder.op(Op.ADD32, builder.op(Op.MUL32, cluster, size), position(dimension));
    }

    public Node position(int dimension) {
        if (shape.isKnown() && limit(dimension).isConstant(0)) {
            return builder.i32(0);
        }
        return dimension == FLAT ? hardwareField(FLAT_POSITION) : field(dimension);
    }

    /** The highest {@link #position}. */
    public Node limit(int dimension) {
        if (!shape.isKnown()) {
            return field(FIRST_LIMIT + dimension);
        }
        return builder.i32(
                (dimension == FLAT ? shape.workgroups() : shape.sizes().get(dimension)) - 1);
    }

    /** Without clusters the register is not set, and all its fields count as zero. */
    private Node field(int index) {
        if (fields == null) {
            fields = builder.function().register(FIELDS);
            if (shape.mayBeAbsent()) {
                Node isInCluster =
                        builder.compare(Op.ICMP32, Predicate.NE, hardwareField(CLUSTER_NUMBER), builder.i32(0));
                fields = builder.op(Op.SELECT32, isInCluster, fields, builder.i32(0));
            }
        }
        return builder.op(Op.UBFE32, fields, builder.i32((long) FIELD_BITS * index), builder.i32(FIELD_BITS));
    }

    private Node hardwareField(int field) {
        Node read = builder.machine(S_GETREG_B32);
        read.setImmediate(field);
        read.clearFlags(Flags.EFFECTS);
        return read;
    }
}
