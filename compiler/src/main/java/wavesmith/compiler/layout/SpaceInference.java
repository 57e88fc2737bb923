package wavesmith.compiler.layout;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.analysis.Aliasing;
import wavesmith.compiler.analysis.DeadCode;
import wavesmith.compiler.ir.Access;
import wavesmith.compiler.ir.AddressSpace;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Builder;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Predicate;
import wavesmith.compiler.ir.Type;

/**
 * Replaces flat accesses with ones to the address space that their pointers must have come from, as in Wu et al.,
 * "gpucc: An Open-Source GPGPU Compiler". Each flat pointer of a known space gets a twin in that space.
 */
public final class SpaceInference extends PointerFlow {
    private static final Type FLAT_POINTER = Type.pointer(AddressSpace.FLAT);

    private final Function function;
    private final Builder builder;
    private final @Nullable Node[] twins;
    private @Nullable PointerTables tables;

    private SpaceInference(Function function) {
        super(function, AddressSpace.FLAT);
        this.function = function;
        this.builder = new Builder(function);
        this.twins = new Node[function.nodeCount()];
    }

    public static void run(Function function) {
        List<Node> pointers = new ArrayList<>();
        List<Node> users = new ArrayList<>();
        for (Block block : function.blocks()) {
            for (Node node = block.first(); node != null; node = node.next()) {
                if (isFlat(node)) {
                    pointers.add(node);
                }
                if (mayTakeTwin(node)) {
                    users.add(node);
                }
            }
        }
        if (!pointers.isEmpty()) {
            new SpaceInference(function).rewrite(pointers, users);
        }
    }

    private static boolean mayTakeTwin(Node node) {
        return switch (node.op()) {
            case LOAD, STORE, ATOMIC, CMPXCHG, ADDRSPACECAST, ICMP -> isFlat(node.arg(0));
            case INTRINSIC -> node.has(Flags.EFFECTS);
            default -> false;
        };
    }

    @SuppressWarnings("ReferenceEquality") // There is only one such type.
    private static boolean isFlat(Node value) {
        return value.type() == FLAT_POINTER;
    }

    @Override
    boolean follows(Node node) {
        return isFlat(node);
    }

    /** The host can put only global addresses into a kernel's arguments and into constant memory. */
    @Override
    int source(Node pointer) {
        return switch (pointer.op()) {
            case CONST -> pointer.isConstant(0) ? OPEN : AddressSpace.FLAT;
            case PARAM -> function.isKernel() ? AddressSpace.GLOBAL : AddressSpace.FLAT;
            case LOAD -> readsWhatHostWrote(pointer) ? AddressSpace.GLOBAL : AddressSpace.FLAT;
            case EXTRACTVALUE -> isPartOfArgument(pointer) ? AddressSpace.GLOBAL : AddressSpace.FLAT;
            case ADDRSPACECAST -> {
                int space = pointer.arg(0).type().addressSpace();
                yield space <= AddressSpace.PRIVATE && space != AddressSpace.REGION ? space : AddressSpace.FLAT;
            }
            default -> AddressSpace.FLAT;
        };
    }

    private boolean isPartOfArgument(Node member) {
        Node whole = member;
        while (whole.is(Op.EXTRACTVALUE)) {
            whole = whole.arg(0);
        }
        return whole.is(Op.PARAM)
                ? function.isKernel()
                : whole.is(Op.LOAD) && whole.access().space() == AddressSpace.CONSTANT;
    }

    /** That holds too of a table of pointers that a kernel is given, as for a batch of matrices, until something may write it. */
    private boolean readsWhatHostWrote(Node load) {
        int space = isFlat(load.arg(0)) ? of(load.arg(0)) : load.access().space();
        if (space != AddressSpace.GLOBAL || !function.isKernel() || !Aliasing.isPlain(load)) {
            return space == AddressSpace.CONSTANT;
        }
        if (tables == null) {
            tables = new PointerTables(function);
        }
        return tables.isUntouched(load);
    }

    private boolean isKnown(Node pointer) {
        return isFlat(pointer) && of(pointer) > AddressSpace.FLAT;
    }

    private void rewrite(List<Node> pointers, List<Node> users) {
        solve(pointers);
        List<Node> known = new ArrayList<>(pointers);
        known.removeIf(pointer -> !isKnown(pointer));
        if (known.isEmpty()) {
            return;
        }
        for (Node pointer : known) {
            twins[pointer.id()] = makeTwin(pointer, Type.pointer(of(pointer)));
        }
        for (Node pointer : known) {
            if (pointer.is(Op.PHI)) {
                for (int i = 0; i < pointer.argCount(); i++) {
                    twin(pointer, of(pointer)).addArg(twin(pointer.arg(i), of(pointer)));
                }
            }
        }
        users.forEach(this::useTwins);
        removeUnused(known);
    }

    /** Either of a pointer and its twin may be left without users. Only phis can keep each other alive in vain. */
    private void removeUnused(List<Node> known) {
        for (Node pointer : known.reversed()) {
            if (pointer.is(Op.PHI)) {
                DeadCode.remove(function);
                return;
            }
            DeadCode.removeIfUnused(Objects.requireNonNull(twins[pointer.id()]));
            DeadCode.removeIfUnused(pointer);
        }
    }

    private Node makeTwin(Node pointer, Type type) {
        int space = type.addressSpace();
        builder.after(pointer);
        return switch (pointer.op()) {
            case ADDRSPACECAST -> pointer.arg(0);
            case PHI -> builder.phi(pointer.block(), type);
            case SELECT ->
                builder.add(
                        Op.SELECT, type, 0, pointer.arg(0), twin(pointer.arg(1), space), twin(pointer.arg(2), space));
            case PTRADD -> {
                Node sum = builder.add(Op.PTRADD, type, 0, twin(pointer.arg(0), space), narrow(pointer.arg(1), type));
                sum.addFlags(pointer.has(Flags.IN_BOUNDS) ? pointer.flags() : 0);
                yield sum;
            }
            default -> builder.add(Op.ADDRSPACECAST, type, 0, pointer);
        };
    }

    private Node narrow(Node offset, Type pointer) {
        if (pointer.bits() == 64) {
            return offset;
        }
        return offset.isConstant() ? builder.i32(offset.immediate()) : builder.add(Op.TRUNC, Type.I32, 0, offset);
    }

    /** A pointer without a twin is null or undefined; null is -1 in the 32-bit spaces. */
    private Node twin(Node pointer, int space) {
        if (isKnown(pointer)) {
            return Objects.requireNonNull(twins[pointer.id()]);
        }
        return function.constant(Type.pointer(space), AddressSpace.isFlatAddressed(space) ? 0 : -1);
    }

    private void useTwins(Node node) {
        switch (node.op()) {
            case LOAD, STORE, ATOMIC, CMPXCHG -> {
                if (!node.access().is(Access.VOLATILE) && retarget(node, 0, !node.is(Op.LOAD))) {
                    node.setDetail(node.access().inSpace(node.arg(0).type().addressSpace()));
                }
            }
            case INTRINSIC -> {
                if (Aliasing.isTransfer(node)) {
                    retarget(node, 0, true);
                    retarget(node, 1, false);
                } else if (node.marksLifetime()) {
                    retarget(node, node.argCount() - 1, true);
                }
            }
            case ADDRSPACECAST -> {
                if (isKnown(node.arg(0)) && of(node.arg(0)) == node.type().addressSpace()) {
                    node.replaceWith(twin(node.arg(0), of(node.arg(0))));
                }
            }
            case ICMP -> {
                boolean isComparable = Predicate.isEquality(node.immediate()); // Null sorts differently in each space.
                if (isKnown(node.arg(0))
                        && isKnown(node.arg(1))
                        && of(node.arg(0)) == of(node.arg(1))
                        && isComparable) {
                    retarget(node, 0, false);
                    retarget(node, 1, false);
                }
            }
            default -> {}
        }
    }

    private boolean retarget(Node user, int index, boolean writes) {
        Node pointer = user.arg(index);
        if (!isKnown(pointer) || (writes && of(pointer) == AddressSpace.CONSTANT)) {
            return false;
        }
        user.setArg(index, twin(pointer, of(pointer)));
        return true;
    }
}
