package wavesmith.compiler.opt.inline;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import wavesmith.compiler.analysis.CallGraph;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.ControlFlow;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Parameter;
import wavesmith.compiler.ir.Program;
import wavesmith.compiler.ir.Refusal;
import wavesmith.compiler.ir.Symbol;
import wavesmith.compiler.opt.Optimizer;
import wavesmith.compiler.opt.flow.BlockMerging;
import wavesmith.compiler.opt.stack.StackSlot;

/**
 * Inlines the calls that ask for it or are worth their {@link InlineCost}. Each function is optimized after its callees and
 * before its callers, so that it is judged by its final size.
 */
public final class Inliner {
    private static final int MAX_LOOKS = 4;

    /** Each level of calls can double a program. Once this many nodes are copied, calls stay calls. */
    private static final int MAX_COPIED = 1 << 20;

    /** Calls take turns on one piece of stack, but each copy has slots of its own. A caller takes in this many bytes of them. */
    private static final int MAX_COPIED_STACK = 16 << 10;

    private final Map<Symbol, Integer> references = new HashMap<>();
    /** For each function that is done with and can be inlined. */
    private final Map<Function, InlineCost> costs = new HashMap<>();

    private long copied;
    private long copiedStack;

    private Inliner() {}

    /** Leaves the program without dead symbols. */
    public static void run(Program program) {
        DeadSymbols.remove(program);
        // Branches that are decided at once take many callees with them, such as a library's for other processors.
        Map<Function, Optimizer> optimizers = new HashMap<>();
        for (Function function : program.definitions()) {
            optimizers.computeIfAbsent(function, Optimizer::new).simplify();
        }
        DeadSymbols.remove(program);
        Inliner inliner = new Inliner();
        CallGraph calls = new CallGraph(program);
        List<Function> order = calls.calleesFirst();
        order.forEach(function -> inliner.references.put(function, calls.references(function)));
        for (Function function : order) {
            inliner.inlineInto(function, Objects.requireNonNull(optimizers.get(function)));
        }
        DeadSymbols.remove(program);
    }

    /** Simplifying can make a call direct, or show that it is passed a stack slot, so further looks follow it. */
    private void inlineInto(Function caller, Optimizer optimizer) {
        copiedStack = 0;
        for (int look = 0; look < MAX_LOOKS; look++) {
            if (inlineCalls(caller)) {
                optimizer.simplify();
            } else if (look > 0) {
                break;
            }
            optimizer.restructure();
        }
        // A stack that grows at run time would not be given back.
        if (references.getOrDefault(caller, 0) > 0
                && caller.find(Op.ALLOCA).stream().allMatch(StackSlot::isStatic)) {
            costs.put(caller, new InlineCost(caller));
        }
    }

    private boolean inlineCalls(Function caller) {
        if (caller.find(Op.CALL).isEmpty()) {
            return false;
        }
        ControlFlow.analyse(caller);
        List<Node> calls = new ArrayList<>();
        for (Block block : caller.blocks()) {
            for (Node node = block.first(); node != null; node = node.next()) {
                if (node.is(Op.CALL) && node.arg(0).is(Op.GLOBAL) && node.arg(0).immediate() == 0) {
                    calls.add(node);
                }
            }
        }
        boolean hasInlined = false;
        // From the last call back, so that splitting a block moves each node once.
        for (Node call : calls.reversed()) {
            if (call.arg(0).detail() instanceof Function callee && shouldInline(call, caller, callee)) {
                InlinedBody.replace(call, callee);

                copied += callee.nodeCount();
                copiedStack += Objects.requireNonNull(costs.get(callee)).stackBytes;
                for (Node global : callee.globals()) {
                    references.merge(global.detail(Symbol.class), isOnlyUse(callee) ? 0 : global.uses(), Integer::sum);
                }
                hasInlined = true;
            }
        }
        if (hasInlined) {
            BlockMerging.run(caller);
        }
        return hasInlined;
    }

    private boolean shouldInline(Node call, Function caller, Function callee) {
        if (callee.isDefined() && callee.target().waveSize() != caller.target().waveSize()) {
            throw new Refusal(
                    call.location(),
                    caller + " runs in waves of " + caller.target().waveSize() + " lanes, but calls " + callee
                            + ", which was built for " + callee.target().waveSize());
        }
        InlineCost cost = costs.get(callee);
        if (cost == null || !matches(call, callee) || copied > MAX_COPIED) {
            return false;
        }
        if (!caller.target().omitsAllOf(callee.target())) {
            return false; // What is turned off for the callee would be on again.
        }
        if (callee.attributes().has("alwaysinline")) {
            return true;
        }
        if (cost.stackBytes > 0 && call.has(Flags.MUST_TAIL)) {
            return false; // The callee would have reused the frame, which may be reserved once for each lane.
        }
        boolean hasRoom = cost.stackBytes == 0 || copiedStack + cost.stackBytes <= MAX_COPIED_STACK;
        return !callee.attributes().has("noinline")
                && callee.linkage() != Symbol.Linkage.WEAK
                && (isOnlyUse(callee) || (hasRoom && cost.isWorthIt(call)));
    }

    private boolean isOnlyUse(Function callee) {
        return references.getOrDefault(callee, 0) == 1 && !DeadSymbols.isRoot(callee);
    }

    private static boolean matches(Node call, Function callee) {
        List<Parameter> parameters = callee.parameters();
        boolean matches = !callee.isVariadic()
                && call.argCount() == parameters.size() + 1
                && call.type().equals(callee.result().type());
        for (int i = 0; matches && i < parameters.size(); i++) {
            matches = call.arg(i + 1).type().equals(parameters.get(i).type());
        }
        return matches;
    }
}
