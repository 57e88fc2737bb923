package wavesmith.compiler.abi;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.Bindings;
import wavesmith.compiler.ir.Bindings.Constraint;
import wavesmith.compiler.ir.Builder;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Input;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Predicate;
import wavesmith.compiler.ir.Type;
import wavesmith.isa.Feature;
import wavesmith.isa.Operand;

/** A function's entry node, which gains a result for each incoming register that is asked for. */
final class Incoming {
    private static final long ID_BITS = 10;

    private final Function function;
    private final Builder builder;
    private final @Nullable KernelInputs kernelInputs;
    private final List<Constraint> outputs = new ArrayList<>();
    private final List<Node> workgroupIds = new ArrayList<>();
    private final Node entry;
    private @Nullable Node lanes;

    Incoming(Builder builder) {
        this.function = builder.function();
        this.builder = builder;
        this.kernelInputs = function.isKernel() ? new KernelInputs(function) : null;
        this.entry = function.newNode(Op.ENTRY, Type.VOID, function.location());
        entry.setDetail(Bindings.of(List.of(), outputs, null));
        function.entry().prepend(entry);
    }

    Node entry() {
        return entry;
    }

    /** Whether all the lanes that entered the function are at the builder's position, and meet a condition. */
    Node holdsInAllLanes(Node condition) {
        Type mask = Type.dwords(function.target().laneMaskWidth());
        if (lanes == null) {
            Builder atEntry = new Builder(function);
            atEntry.after(entry);
            lanes = atEntry.add(Op.BALLOT, mask, 0, builder.bool(true));
        }
        Node present = builder.add(Op.BALLOT, mask, 0, condition);
        return builder.compare(mask.dwords() == 2 ? Op.ICMP64 : Op.ICMP32, Predicate.EQ, present, lanes);
    }

    /** What a register holds when the function starts. */
    Node register(int register) {
        int index = 0;
        while (index < outputs.size() && outputs.get(index).register() != register) {
            index++;
        }
        if (index == outputs.size()) {
            outputs.add(Constraint.fixed(register));
        }
        Node result = builder.result(entry, index, Type.dwords(Operand.width(register)));
        result.addFlags(Operand.isSgpr(register) ? 0 : Flags.DIVERGENT);
        return result;
    }

    /** The value of an input, computed at the builder's position if need be. */
    Node input(Input input) {
        if (input.isWorkitemId()) {
            return workitemId(input.dimension());
        }
        if (Convention.isArchitected(function.target(), input)) {
            return architectedId(input);
        }
        if (input == Input.RETURN_ADDRESS) {
            return register(Convention.RETURN_ADDRESS);
        }
        if (kernelInputs == null) {
            return input == Input.KERNARG_POINTER ? builder.i64(0) : register(Convention.register(input));
        }
        return switch (input) {
            case LDS_KERNEL_ID -> builder.i32(function.resources().ldsKernelId());
            case IMPLICIT_ARGUMENT_POINTER ->
                builder.op(
                        Op.ADD64,
                        input(Input.KERNARG_POINTER),
                        builder.i64(new KernelArguments(function).hiddenOffset()));
            default -> register(kernelInputs.register(input));
        };
    }

    /** In a cluster it takes several instructions, so it is computed once, where the function starts. */
    private Node architectedId(Input input) {
        int dimension = input.dimension();
        if (!function.target().has(Feature.CLUSTERS)) {
            return new Clusters(builder).gridId(dimension);
        }
        if (workgroupIds.isEmpty()) {
            Builder atEntry = new Builder(function);
            atEntry.after(entry);
            Clusters clusters = new Clusters(atEntry);
            for (int i = 0; i < 3; i++) {
                workgroupIds.add(clusters.workgroupId(i));
            }
        }
        return workgroupIds.get(dimension);
    }

    private Node workitemId(int dimension) {
        if (kernelInputs != null && !function.target().has(Feature.PACKED_WORK_ITEM_IDS)) {
            return register(Operand.vgpr(dimension, 1));
        }
        Node packed = packedWorkitemIds();
        if (dimension > 0) {
            return builder.op(Op.UBFE32, packed, builder.i32(dimension * ID_BITS), builder.i32(ID_BITS));
        }
        boolean isAlone = kernelInputs != null && kernelInputs.lastWorkitemDimension() == 0;
        return isAlone ? packed : builder.op(Op.AND32, packed, builder.i32((1L << ID_BITS) - 1));
    }

    /** The work-item ids as a callee wants them. */
    Node packedWorkitemIds() {
        if (kernelInputs == null) {
            return register(Convention.WORKITEM_IDS);
        }
        Node packed = register(Operand.vgpr(0, 1));
        if (!function.target().has(Feature.PACKED_WORK_ITEM_IDS)) {
            for (int dimension = 1; dimension <= kernelInputs.lastWorkitemDimension(); dimension++) {
                Node field = builder.op(Op.SHL32, workitemId(dimension), builder.i32(dimension * ID_BITS));
                packed = builder.op(Op.OR32, packed, field);
            }
        }
        return packed;
    }
}
