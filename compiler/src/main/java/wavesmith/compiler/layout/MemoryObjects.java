package wavesmith.compiler.layout;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import wavesmith.compiler.analysis.Aliasing;
import wavesmith.compiler.analysis.KnownBits;
import wavesmith.compiler.analysis.Origins;
import wavesmith.compiler.ir.Access;
import wavesmith.compiler.ir.AddressSpace;
import wavesmith.compiler.ir.AliasTags;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Frame;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Variable;

/**
 * Records in each access what later stages can no longer see: the {@link Access#object()} that its pointer came from, the
 * alignment that follows from that, and whether the memory ever changes.
 */
public final class MemoryObjects {
    private final Function function;
    private final Origins origins;
    private final int[] alignments;
    private final KnownBits known;
    private final boolean hasStack;

    private MemoryObjects(Function function) {
        this.function = function;
        this.origins = new Origins(function);
        this.known = new KnownBits(function);
        this.hasStack = function.frame().size() > 0 || !function.find(Op.ALLOCA).isEmpty();
        this.alignments = new int[function.nodeCount()];
    }

    /** Runs after the frame is laid out and before LDS is. */
    public static void run(Function function) {
        MemoryObjects objects = new MemoryObjects(function);
        List<Node> accesses = new ArrayList<>();
        for (Block block : function.blocks()) {
            for (Node node = block.first(); node != null; node = node.next()) {
                if (node.type().isPointer()) {
                    objects.alignments[node.id()] = objects.findAlignment(node);
                }
                if (node.has(Flags.READS | Flags.WRITES) && Aliasing.pointerOf(node) != null) {
                    accesses.add(node);
                }
            }
        }
        for (Node node : accesses) {
            if (node.is(Op.INTRINSIC)) {
                Node root = objects.origins.rootOf(Objects.requireNonNull(Aliasing.pointerOf(node)));
                function.setLdsAccess(node, function.ldsAccessOf(node).ofObject(objects.origins.objectAt(root)));
            } else {
                node.setDetail(objects.refine(node.access(), node));
            }
        }
    }

    private int alignmentOf(Node pointer) {
        if (pointer.detail() instanceof Variable variable) {
            int alignment =
                    variable.addressSpace() == AddressSpace.LDS ? LdsLayout.alignment(variable) : variable.alignment();
            return KnownBits.alignment(alignment | pointer.immediate());
        }
        return pointer.isPlaced() ? Math.max(1, alignments[pointer.id()]) : 1;
    }

    private int findAlignment(Node pointer) {
        return switch (pointer.op()) {
            case PARAM -> function.parameters().get((int) pointer.immediate()).alignment();
            case FRAME -> KnownBits.alignment(Frame.ALIGNMENT | pointer.immediate());
            case ADDRSPACECAST -> alignmentOf(pointer.arg(0));
            case PTRADD -> {
                int base = alignmentOf(pointer.arg(0));
                yield base == 1 ? 1 : Math.min(base, known.alignment(pointer.arg(1)));
            }
            default -> 1;
        };
    }

    private Access refine(Access access, Node node) {
        Node root = origins.rootOf(node.arg(0));
        int object = origins.objectAt(root);
        boolean isInvariant = node.is(Op.LOAD)
                && access.isSimple()
                && (access.space() == AddressSpace.CONSTANT || origins.isInvariant(root));
        // Slots that are not alive at once now share their bytes, whatever their types and scopes.
        boolean mayBeOnStack = hasStack && AddressSpace.overlap(access.space(), AddressSpace.PRIVATE);
        return new Access(
                access.space(),
                access.bytes(),
                Math.max(access.alignment(), alignmentOf(node.arg(0))),
                access.ordering(),
                access.scope(),
                access.properties() | (isInvariant ? Access.INVARIANT | Access.UNCLOBBERED : 0),
                object,
                isInvariant || mayBeOnStack ? AliasTags.NONE : access.tags());
    }
}
