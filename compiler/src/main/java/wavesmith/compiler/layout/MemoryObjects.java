package wavesmith.compiler.layout;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import wavesmith.compiler.analysis.KnownBits;
import wavesmith.compiler.ir.Access;
import wavesmith.compiler.ir.AddressSpace;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Frame;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Parameter;
import wavesmith.compiler.ir.Variable;

/**
 * Finds the parameter, variable or stack slot that each access reaches, and records what follows from it: the
 * {@link Access#object()}, a better alignment, and whether the memory ever changes.
 */
public final class MemoryObjects extends PointerFlow {
    /** What is known of the memory behind one root. */
    private record Origin(int object, boolean isInvariant) {}

    private static final int UNKNOWN = 0;
    private static final int SHARED = 1;
    private static final int CONSTANT = 2;

    private final Function function;
    private final List<Origin> origins = new ArrayList<>(List.of(
            new Origin(Access.ANY_OBJECT, false),
            new Origin(Access.SHARED_OBJECT, false),
            new Origin(Access.SHARED_OBJECT, true)));
    private final Map<Object, Integer> numbers = new HashMap<>();
    private final int[] alignments;
    private final KnownBits known;

    private MemoryObjects(Function function) {
        super(function, UNKNOWN);
        this.function = function;
        this.known = new KnownBits(function);
        this.alignments = new int[function.nodeCount()];
    }

    /** Runs after the frame is laid out and before LDS is. */
    public static void run(Function function) {
        MemoryObjects objects = new MemoryObjects(function);
        List<Node> pointers = new ArrayList<>();
        List<Node> accesses = new ArrayList<>();
        for (Block block : function.blocks()) {
            for (Node node = block.first(); node != null; node = node.next()) {
                if (objects.follows(node)) {
                    pointers.add(node);
                }
                if (node.detail() instanceof Access && node.argCount() > 0) {
                    accesses.add(node);
                }
            }
        }
        objects.solve(pointers);
        for (Node pointer : pointers) {
            objects.alignments[pointer.id()] = objects.findAlignment(pointer);
        }
        for (Node node : accesses) {
            node.setDetail(objects.refine(node.access(), node));
        }
    }

    @Override
    boolean follows(Node node) {
        return node.type().isPointer();
    }

    @Override
    boolean continues(Node pointer) {
        return pointer.is(Op.PTRADD) || pointer.is(Op.ADDRSPACECAST);
    }

    @Override
    int source(Node pointer) {
        return switch (pointer.op()) {
            case FRAME -> distinct(pointer.immediate(), false);
            case PARAM -> parameter(pointer);
            case GLOBAL -> pointer.detail() instanceof Variable variable ? variable(variable) : UNKNOWN;
            default -> UNKNOWN;
        };
    }

    private int parameter(Node pointer) {
        Parameter parameter = function.parameters().get((int) pointer.immediate());
        if (!parameter.is(Parameter.NO_ALIAS | Parameter.BY_VALUE)) {
            return SHARED;
        }
        // Only a kernel's promise holds from the launch on, and only of memory that other waves do not fill for it.
        boolean isInvariant = function.isKernel()
                && parameter.is(Parameter.READ_ONLY)
                && AddressSpace.isFlatAddressed(pointer.type().addressSpace());
        return distinct(pointer, isInvariant);
    }

    /** A parameter may point to a variable, except that a launch knows no address that is still to be chosen in LDS. */
    private int variable(Variable variable) {
        if (variable.addressSpace() == AddressSpace.LDS) {
            boolean isOwn = function.isKernel() && !LdsVariables.isDynamic(variable) && !variable.hasAbsoluteAddress();
            return isOwn ? distinct(variable, false) : SHARED;
        }
        return variable.isConstant() ? CONSTANT : SHARED;
    }

    private int distinct(Object root, boolean isInvariant) {
        Integer number = numbers.get(root);
        if (number == null) {
            number = origins.size();
            numbers.put(root, number);
            origins.add(new Origin(numbers.size(), isInvariant));
        }
        return number;
    }

    private Origin originOf(Node pointer) {
        int number = of(pointer);
        return origins.get(number == OPEN ? UNKNOWN : number);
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
        Origin origin = originOf(node.arg(0));
        boolean isInvariant = node.is(Op.LOAD)
                && access.isSimple()
                && (origin.isInvariant() || access.space() == AddressSpace.CONSTANT);
        return new Access(
                access.space(),
                access.bytes(),
                Math.max(access.alignment(), alignmentOf(node.arg(0))),
                access.ordering(),
                access.scope(),
                access.properties() | (isInvariant ? Access.INVARIANT | Access.UNCLOBBERED : 0),
                origin.object());
    }
}
