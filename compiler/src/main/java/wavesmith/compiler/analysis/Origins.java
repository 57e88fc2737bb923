package wavesmith.compiler.analysis;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.Access;
import wavesmith.compiler.ir.AddressSpace;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Parameter;
import wavesmith.compiler.ir.Variable;

/**
 * Traces the pointers of source code back to the parameter, variable or stack slot that they came from, and numbers those as
 * {@link Access#object()} does. It works on demand, and remembers its answers.
 */
public final class Origins {
    /** The most phis and selects that one question looks through. */
    private static final int MAX_CHOICES = 64;

    private final Function function;
    private final Map<Object, Integer> numbers = new HashMap<>();
    private final List<Node> choices = new ArrayList<>();

    /** By id: a pointer's root, or a phi or select if it has several. */
    private @Nullable Node[] roots;

    /** By the id of a root or choice; 0 if it has not been asked for. */
    private int[] objects;

    private @Nullable WrittenObjects written;

    public Origins(Function function) {
        this.function = function;
        this.roots = new Node[function.nodeCount()];
        this.objects = new int[roots.length];
    }

    /** What is left of a pointer without any step. A choice between pointers from one root has that root. */
    public Node rootOf(Node pointer) {
        if (roots.length < function.nodeCount()) {
            roots = Arrays.copyOf(roots, 2 * function.nodeCount());
            objects = Arrays.copyOf(objects, roots.length);
        }
        Node start = withoutSteps(pointer);
        Node root = roots[start.id()];
        if (root == null) {
            root = isChoice(start) ? commonRoot(start) : start;
        }
        for (Node step = pointer; step != start; step = step.arg(0)) {
            roots[step.id()] = root;
        }
        roots[start.id()] = root;
        return root.current();
    }

    private Node withoutSteps(Node pointer) {
        Node start = pointer;
        while (roots[start.id()] == null && Place.continues(start)) {
            start = start.arg(0);
        }
        return start;
    }

    private static boolean isChoice(Node pointer) {
        return pointer.is(Op.PHI) || pointer.is(Op.SELECT);
    }

    /** Address 0 exists in LDS and on the stack. */
    private static boolean pointsNowhere(Node pointer) {
        return pointer.is(Op.UNDEF)
                || (pointer.isConstant(0)
                        && AddressSpace.isFlatAddressed(pointer.type().addressSpace()));
    }

    /** Also notes the object of a choice whose roots differ but are all shared. */
    private Node commonRoot(Node first) {
        choices.clear();
        choices.add(first);
        Node common = null;
        boolean isMixed = false;
        for (int next = 0; next < choices.size(); next++) {
            Node choice = choices.get(next);
            for (int i = choice.is(Op.PHI) ? 0 : 1; i < choice.argCount(); i++) {
                Node start = withoutSteps(choice.arg(i));
                Node known = roots[start.id()];
                Node root = known == null ? start : known.current();
                if (known == null && isChoice(start)) {
                    if (!choices.contains(start) && choices.add(start) && choices.size() > MAX_CHOICES) {
                        return first;
                    }
                } else if (!pointsNowhere(choice.arg(i))) {
                    common = common == null ? root : common;
                    isMixed |= !Place.isSame(common, root);
                    if (isMixed && (objectAt(common) >= 0 || objectAt(root) >= 0)) {
                        return first;
                    }
                }
            }
        }
        if (common == null || isMixed) {
            objects[first.id()] = isMixed ? Access.SHARED_OBJECT : Access.ANY_OBJECT;
            return first;
        }
        for (Node choice : choices) {
            roots[choice.id()] = common;
        }
        return common;
    }

    /** The {@link Access#object()} of what {@link #rootOf} gave. */
    public int objectAt(Node root) {
        if (objects[root.id()] == 0) {
            objects[root.id()] = classify(root);
        }
        return objects[root.id()];
    }

    /**
     * Whether nothing changes the memory at a root while the kernel runs. Only a kernel's noalias holds from the launch on, and
     * only of memory that other waves do not fill for it.
     */
    public boolean isInvariant(Node root) {
        if (root.is(Op.GLOBAL) && root.detail() instanceof Variable variable) {
            return variable.isConstant() && variable.addressSpace() != AddressSpace.LDS;
        }
        if (!root.is(Op.PARAM)
                || !function.isKernel()
                || objectAt(root) <= 0
                || !AddressSpace.isFlatAddressed(root.type().addressSpace())) {
            return false;
        }
        if (function.parameters().get((int) root.immediate()).is(Parameter.READ_ONLY)) {
            return true;
        }
        written = written == null ? new WrittenObjects(function, this) : written;
        return !written.mayInclude(objectAt(root));
    }

    private int classify(Node root) {
        return switch (root.op()) {
            // Those that are made at run time take turns on the same bytes.
            case ALLOCA -> numberOf(root.isStaticAlloca() ? root : Op.ALLOCA);
            case FRAME -> numberOf(root.immediate());
            case PARAM ->
                function.parameters().get((int) root.immediate()).is(Parameter.NO_ALIAS | Parameter.BY_VALUE)
                        ? numberOf(root)
                        : Access.SHARED_OBJECT;
            case GLOBAL -> root.detail() instanceof Variable variable ? variable(variable) : Access.ANY_OBJECT;
            // What was written before the launch is derived from no parameter and no slot.
            case LOAD ->
                function.isKernel()
                                && root.detail() instanceof Access access
                                && access.space() == AddressSpace.CONSTANT
                                && AddressSpace.isFlatAddressed(root.type().addressSpace())
                        ? Access.SHARED_OBJECT
                        : Access.ANY_OBJECT;
            default -> Access.ANY_OBJECT;
        };
    }

    /**
     * Variables that are only declared may be one, as all arrays of dynamic LDS are. A parameter may point to a variable,
     * except that a launch knows no address that is still to be chosen in LDS.
     */
    private int variable(Variable variable) {
        boolean isLds = variable.addressSpace() == AddressSpace.LDS;
        if (variable.type().size() == 0 || variable.hasAbsoluteAddress() || !(isLds || variable.isDefined())) {
            return Access.SHARED_OBJECT;
        }
        return isLds && function.isKernel() ? numberOf(variable) : Access.SHARED_OBJECT - numberOf(variable);
    }

    private int numberOf(Object root) {
        Integer number = numbers.putIfAbsent(root, numbers.size() + 1);
        return number == null ? numbers.size() : number;
    }
}
