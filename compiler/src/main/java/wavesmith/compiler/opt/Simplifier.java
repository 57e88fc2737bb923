package wavesmith.compiler.opt;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import wavesmith.compiler.analysis.Sizes;
import wavesmith.compiler.ir.Attributes;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Program;
import wavesmith.compiler.opt.flow.EmptyBlocks;
import wavesmith.compiler.opt.flow.NormalForm;
import wavesmith.compiler.opt.flow.Threading;
import wavesmith.compiler.opt.inline.DeadSymbols;
import wavesmith.compiler.opt.inline.Inliner;
import wavesmith.compiler.opt.loop.Loops;
import wavesmith.compiler.opt.loop.Rotation;
import wavesmith.compiler.opt.loop.Unrolling;
import wavesmith.compiler.opt.memory.Forwarding;
import wavesmith.compiler.opt.memory.LoopMemory;
import wavesmith.compiler.opt.memory.Place;
import wavesmith.compiler.opt.stack.Lifetimes;
import wavesmith.compiler.opt.stack.SlotReplacement;
import wavesmith.compiler.opt.stack.StackSlot;

/**
 * Inlines, and around that simplifies the functions that have not been through an optimizer: each after its callees, so
 * that those are judged by their final size. Any other function is left as it is, unless a library's code is put into it.
 */
public final class Simplifier implements Inliner.Policy {
    /** The size up to which a callee is inlined at every call. A call costs a GPU far more than its instructions. */
    private static final int INLINED_SIZE = 600;

    /** The same for a call that is passed a stack slot, which would otherwise stay in memory. */
    private static final int INLINED_SIZE_WITH_SLOT = 8000;

    /** Each round undoes one level of loops, or of slots that hold the addresses of others. */
    private static final int MAX_ROUNDS = 8;

    private final int codeObjectVersion;
    private final Set<Function> unoptimised = new HashSet<>();
    private final Set<Function> holdingLibraryCode = new HashSet<>();
    private final Map<Function, Integer> sizes = new HashMap<>();

    private Simplifier(Program program) {
        codeObjectVersion = program.codeObjectVersion();
    }

    public static void run(Program program) {
        Simplifier simplifier = new Simplifier(program);
        DeadSymbols.remove(program);
        for (Function function : program.functions()) {
            if (function.isDefined() && keepsScalarInSlot(function)) {
                simplifier.unoptimised.add(function);
                simplifier.promoteAndFold(function);
            }
        }
        if (simplifier.hasWork()) {
            DeadSymbols.remove(program);
        }
        Inliner.run(program, simplifier);
        if (simplifier.hasWork()) {
            program.definitions().stream()
                    .filter(simplifier.unoptimised::contains)
                    .forEach(simplifier::shapeLoops);
        }
    }

    /** Whether some stack slot is only ever read and written as a whole, which no optimizer would have left so. */
    private static boolean keepsScalarInSlot(Function function) {
        if (!hasSlots(function)) {
            return false;
        }
        int[] plainUses = new int[function.nodeCount()];
        for (Block block : function.blocks()) {
            for (Node node = block.first(); node != null; node = node.next()) {
                if (isWholeUse(node, plainUses)) {
                    return true;
                }
            }
        }
        return false;
    }

    /** Counts one use of a slot, or of the flat pointer to it, and tells whether all are now known to be plain. */
    private static boolean isWholeUse(Node node, int[] plainUses) {
        boolean isAccess =
                (node.is(Op.LOAD) || node.is(Op.STORE)) && node.access().isSimple();
        if (!isAccess && !Lifetimes.isMarker(node)) {
            return false;
        }
        Node pointer = node.arg(isAccess ? 0 : node.argCount() - 1);
        if (++plainUses[pointer.id()] < pointer.uses()) {
            return false;
        }
        if (pointer.is(Op.ADDRSPACECAST)) {
            pointer = pointer.arg(0);
            return StackSlot.isStatic(pointer) && ++plainUses[pointer.id()] == pointer.uses();
        }
        return StackSlot.isStatic(pointer);
    }

    @Override
    public boolean wants(Node call, Function callee) {
        if (!isRaw(callee) && !unoptimised.contains(call.block().function())) {
            return false;
        }
        int size = sizes.computeIfAbsent(callee, Simplifier::inlinedSize);
        return size <= INLINED_SIZE || (size <= INLINED_SIZE_WITH_SLOT && passesSlot(call));
    }

    /** Inlining a function that calls itself would leave a call all the same. */
    private static int inlinedSize(Function function) {
        boolean recurses = function.globals().stream().anyMatch(global -> global.detail() == function);
        return recurses ? Integer.MAX_VALUE : Sizes.of(function.blocks());
    }

    private static boolean passesSlot(Node call) {
        for (int i = 1; i < call.argCount(); i++) {
            if (call.arg(i).type().isPointer()
                    && StackSlot.isStatic(Place.of(call.arg(i)).root())) {
                return true;
            }
        }
        return false;
    }

    private boolean isRaw(Function function) {
        return unoptimised.contains(function) || function.attributes().has(Attributes.LINKED);
    }

    @Override
    public void inlined(Function caller, Function callee) {
        if (unoptimised.contains(callee)) {
            unoptimised.add(caller);
        } else if (isRaw(callee)) {
            holdingLibraryCode.add(caller);
        }
    }

    @Override
    public boolean hasWork() {
        return !unoptimised.isEmpty();
    }

    @Override
    public boolean finish(Function function) {
        if (unoptimised.contains(function)) {
            optimise(function);
        } else if (isRaw(function) || holdingLibraryCode.contains(function)) {
            promoteAndFold(function);
        } else {
            return false;
        }
        function.renumberNodes();
        return true;
    }

    private void promoteAndFold(Function function) {
        boolean hasChanged = true;
        for (int round = 0; hasChanged && round < MAX_ROUNDS; round++) {
            NormalForm.run(function);
            boolean hasPromoted = SlotReplacement.run(function);
            boolean hasDecided = Folding.run(function, codeObjectVersion);
            // Folding makes addresses constant, which may free more slots.
            hasChanged = (hasPromoted || hasDecided || round == 0) && hasSlots(function);
        }
    }

    private static boolean hasSlots(Function function) {
        for (Node alloca : function.find(Op.ALLOCA)) {
            if (alloca.block() == function.entry()) {
                return true;
            }
        }
        return false;
    }

    private void optimise(Function function) {
        promoteAndFold(function);
        for (int round = 0; round < MAX_ROUNDS; round++) {
            EmptyBlocks.run(function);
            NormalForm.run(function);
            if (!Threading.run(function) && !Unrolling.run(function)) {
                break;
            }
            promoteAndFold(function);
        }
        Forwarding.run(function);
        promoteAndFold(function);
    }

    /** This waits until all is inlined, since a loop that is still as it was written is the easiest to unroll. */
    private void shapeLoops(Function function) {
        NormalForm.run(function);
        if (!Loops.innerFirst(function).isEmpty()) {
            Rotation.run(function);
            promoteAndFold(function);
            NormalForm.run(function);
            LoopMemory.run(function);
            Forwarding.run(function);
            promoteAndFold(function);
        }
        EmptyBlocks.run(function);
    }
}
