package wavesmith.compiler.opt.inline;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Parameter;
import wavesmith.compiler.ir.Program;
import wavesmith.compiler.ir.Refusal;
import wavesmith.compiler.ir.Symbol;
import wavesmith.compiler.ir.Variable;
import wavesmith.compiler.opt.flow.BlockMerging;
import wavesmith.compiler.opt.stack.StackSlot;

/**
 * Inlines, callees first, the calls that ask for it, those that a {@link Policy} wants, and those whose inlining makes the program smaller: the only call
 * of a function that then disappears, and calls of functions that are shorter than a call.
 */
public final class Inliner {
    /** Who asks for more calls to be inlined, and works on each function before its callers take it in. */
    public interface Policy {
        /** Whether {@link #finish} is needed even where there is no call. */
        boolean hasWork();

        boolean wants(Node call, Function callee);

        void inlined(Function caller, Function callee);

        /** Gives whether the function may have changed. */
        boolean finish(Function function);
    }

    private static final int CALL_COST = 12;
    private static final int MAX_LOOKS = 4;

    /** Each level of calls can double a program. Once this many nodes are copied, calls stay calls. */
    private static final int MAX_COPIED = 1 << 20;

    private final Map<Symbol, Integer> references = new HashMap<>();
    /** The size of each function that is done with and can be inlined. */
    private final Map<Function, Integer> sizes = new HashMap<>();

    private final Policy policy;
    private long copied;

    private Inliner(Policy policy) {
        this.policy = policy;
    }

    /** The program must have no dead symbols, and is left with none. */
    public static void run(Program program, Policy policy) {
        Inliner inliner = new Inliner(policy);
        for (Function function : program.functions()) {
            for (Node global : function.globals()) {
                if (global.detail() instanceof Function callee && callee.isDefined()) {
                    inliner.references.merge(callee, global.uses(), Integer::sum);
                }
            }
        }
        if (inliner.references.isEmpty() && !policy.hasWork()) {
            return;
        }
        for (Variable variable : program.variables()) {
            for (Variable.Reference reference : variable.references()) {
                inliner.references.merge(reference.symbol(), 1, Integer::sum);
            }
        }
        for (Function function : calleesFirst(program)) {
            inliner.inlineInto(function);
        }
        DeadSymbols.remove(program);
    }

    private static List<Function> calleesFirst(Program program) {
        List<Function> order = new ArrayList<>();
        Set<Function> entered = new HashSet<>();
        Set<Function> listed = new HashSet<>();
        List<Function> stack = new ArrayList<>(program.functions().reversed());
        while (!stack.isEmpty()) {
            Function function = stack.getLast();
            if (entered.add(function)) {
                for (Node global : function.globals()) {
                    if (global.detail() instanceof Function callee && !entered.contains(callee)) {
                        stack.add(callee);
                    }
                }
            } else if (listed.add(stack.removeLast()) && function.isDefined()) {
                order.add(function);
            }
        }
        return order;
    }

    /** Simplifying can make a call direct, or show that it is passed a stack slot, so further looks follow it. */
    private void inlineInto(Function caller) {
        inlineCalls(caller);
        int looks = 1;
        while (policy.finish(caller) && looks < MAX_LOOKS && inlineCalls(caller)) {
            looks++;
        }
        if (references.containsKey(caller)) {
            measure(caller);
        }
    }

    private boolean inlineCalls(Function caller) {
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
                policy.inlined(caller, callee);
                copied += callee.nodeCount();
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

    private void measure(Function function) {
        int size = 0;
        for (Block block : function.blocks()) {
            for (Node node = block.first(); node != null; node = node.next()) {
                if (node.is(Op.ALLOCA) && !StackSlot.isStatic(node)) {
                    return; // Its stack would not be given back.
                }
                size += switch (node.op()) {
                    case PARAM, RETURN, JUMP, BITCAST -> 0;
                    case CALL, INTRINSIC, FDIV, FREM, UDIV, SDIV, UREM, SREM ->
                        4 * node.type().lanes();
                    default -> node.type().lanes();
                };
            }
        }
        sizes.put(function, size);
    }

    private boolean shouldInline(Node call, Function caller, Function callee) {
        if (callee.isDefined() && callee.target().waveSize() != caller.target().waveSize()) {
            throw new Refusal(
                    call.location(),
                    caller + " runs in waves of " + caller.target().waveSize() + " lanes, but calls " + callee
                            + ", which was built for " + callee.target().waveSize());
        }
        Integer size = sizes.get(callee);
        if (size == null || !matches(call, callee) || copied > MAX_COPIED) {
            return false;
        }
        if (!caller.target().omitsAllOf(callee.target())) {
            return false; // What is turned off for the callee would be on again.
        }
        if (callee.attributes().has("alwaysinline")) {
            return true;
        }
        return !callee.attributes().has("noinline")
                && callee.linkage() != Symbol.Linkage.WEAK
                && (size <= CALL_COST + call.argCount() || isOnlyUse(callee) || policy.wants(call, callee));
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
