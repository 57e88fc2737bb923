package wavesmith.compiler.opt.inline;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import wavesmith.compiler.analysis.CallGraph;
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
 * before its callers, so that it is judged by its final size. One with a single call needs no judging, so it goes into
 * its caller first and is optimized there: a chain of wrappers is then neither copied nor swept once for each level.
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

    /** The functions whose only call has been replaced before they were optimized. */
    private final Set<Function> absorbed = new HashSet<>();

    /** Those that have to be simplified first, for the sake of their noalias parameters. The rest is left to their caller. */
    private final Set<Function> unfinished = new HashSet<>();

    private long copied;
    private long copiedStack;

    private Inliner() {}

    /** Leaves the program without dead symbols. */
    public static void run(Program program) {
        // Branches that are decided at once take many callees with them, such as a library's for other processors.
        Map<Function, Optimizer> optimizers = new HashMap<>();
        DeadSymbols.remove(
                program,
                function -> optimizers.computeIfAbsent(function, Optimizer::new).simplify());
        Inliner inliner = new Inliner();
        CallGraph calls = new CallGraph(program);
        List<Function> order = calls.calleesFirst();
        order.forEach(function -> inliner.references.put(function, calls.references(function)));
        Set<Function> grown = new HashSet<>();
        for (Function function : order.reversed()) {
            if (!inliner.absorbed.contains(function) && inliner.absorbCallees(function)) {
                grown.add(function);
            }
        }
        order.removeAll(inliner.absorbed);
        for (Function function : order) {
            inliner.inlineInto(function, Objects.requireNonNull(optimizers.get(function)), grown.contains(function));
        }
        DeadSymbols.remove(program);
    }

    /** Inlines the functions that have no other call, and those that they bring along. Gives whether there were any. */
    private boolean absorbCallees(Function caller) {
        int before = absorbed.size();
        List<CallSite> sites = CallSite.allIn(caller);
        while (!sites.isEmpty()) {
            CallSite site = sites.removeLast();
            if (!isSure(site, caller)) {
                continue;
            }
            if (!InlinedScopes.areMadeFor(site.callee())) {
                List<CallSite> inner = CallSite.allIn(site.callee());
                InlinedBody body = InlinedBody.replace(site);
                inner.forEach(each -> sites.add(body.copyOf(each)));
                absorbed.add(site.callee());
            } else if (!site.isRepeated()) {
                unfinished.add(site.callee());
            }
        }
        return absorbed.size() > before;
    }

    /** Whether a call is its callee's only one, and will be inlined. */
    private boolean isSure(CallSite site, Function caller) {
        Function callee = site.callee();
        return isOnlyUse(callee) && callee != caller && canInline(site) && isWilling(site) && hasFixedStack(callee);
    }

    /** Simplifying can make a call direct, or show that it is passed a stack slot, so further looks follow it. */
    private void inlineInto(Function caller, Optimizer optimizer, boolean hasGrown) {
        copiedStack = 0;
        for (int look = 0; look < MAX_LOOKS; look++) {
            if (inlineCalls(caller) || (look == 0 && hasGrown)) {
                BlockMerging.run(caller);
                optimizer.simplify();
            } else if (look > 0) {
                break;
            }
            if (!unfinished.contains(caller)) {
                optimizer.restructure();
            }
        }
        if (references.getOrDefault(caller, 0) > 0 && hasFixedStack(caller)) {
            costs.put(caller, new InlineCost(caller));
        }
    }

    private boolean inlineCalls(Function caller) {
        boolean hasInlined = false;
        // From the last call back, so that splitting a block moves each node once.
        for (CallSite site : CallSite.allIn(caller).reversed()) {
            Function callee = site.callee();
            InlineCost cost = costs.get(callee);
            if (canInline(site) && cost != null && copied <= MAX_COPIED && isWilling(site) && isWanted(site, cost)) {
                InlinedBody.replace(site);
                copied += callee.nodeCount();
                copiedStack += cost.stackBytes;
                for (Node global : callee.globals()) {
                    references.merge(global.detail(Symbol.class), isOnlyUse(callee) ? 0 : global.uses(), Integer::sum);
                }
                hasInlined = true;
            }
        }
        return hasInlined;
    }

    private static boolean canInline(CallSite site) {
        Function caller = site.call().block().function();
        Function callee = site.callee();
        if (callee.isDefined() && callee.target().waveSize() != caller.target().waveSize()) {
            throw new Refusal(
                    site.call().location(),
                    caller + " runs in waves of " + caller.target().waveSize() + " lanes, but calls " + callee
                            + ", which was built for " + callee.target().waveSize());
        }
        // What is turned off for the callee would be on again.
        return callee.isDefined()
                && matches(site.call(), callee)
                && caller.target().omitsAllOf(callee.target());
    }

    /** A stack that grows at run time would not be given back. */
    private static boolean hasFixedStack(Function callee) {
        return callee.find(Op.ALLOCA).stream().allMatch(Node::isStaticAlloca);
    }

    /** A tail call's callee would have reused the frame, which may be reserved once for each lane. */
    private static boolean isWilling(CallSite site) {
        Function callee = site.callee();
        return callee.attributes().has("alwaysinline")
                || !(callee.attributes().has("noinline")
                        || callee.linkage() == Symbol.Linkage.WEAK
                        || (site.call().has(Flags.MUST_TAIL) && StackSlot.existsIn(callee)));
    }

    private boolean isWanted(CallSite site, InlineCost cost) {
        boolean hasRoom = cost.stackBytes == 0 || copiedStack + cost.stackBytes <= MAX_COPIED_STACK;
        return site.callee().attributes().has("alwaysinline")
                || isOnlyUse(site.callee())
                || (hasRoom && cost.isWorthIt(site.call()));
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
