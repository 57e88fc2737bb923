package com.oracle.svm.hosted.code;

import com.oracle.svm.core.Uninterruptible;
import com.oracle.svm.core.graal.meta.RuntimeConfiguration;
import com.oracle.svm.hosted.FeatureHandler;
import com.oracle.svm.hosted.meta.HostedMethod;
import com.oracle.svm.hosted.meta.HostedUniverse;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import jdk.graal.compiler.core.common.CompilationIdentifier;
import jdk.graal.compiler.debug.DebugContext;
import jdk.graal.compiler.nodes.FrameState;
import jdk.graal.compiler.nodes.Invoke;
import jdk.graal.compiler.nodes.StructuredGraph;
import jdk.graal.compiler.nodes.cfg.ControlFlowGraph;
import jdk.graal.compiler.nodes.spi.RecordedProfile;
import jdk.graal.compiler.phases.common.CanonicalizerPhase;
import jdk.graal.compiler.phases.common.inlining.InliningUtil;

/** Inlines the calls that the recording made often for their callees' size, before the builder inlines the trivial ones. */
final class HotInliner extends CompileQueue {
    /** A call must be so large a share of the recorded work for each node of its callee. */
    private static final double LEAST_SHARE = 4e-8;

    /** A package that the recording does not run, but whose speed matters. */
    private static final String UNRECORDED = "wavesmith.emulator";

    /** There a call that is made once for each entry is worth so many nodes. */
    private static final int UNRECORDED_NODES = 150;

    private static final int MOST_NODES = 4000;
    private static final int MOST_DEPTH = 8;

    private record Call(Invoke invoke, HostedMethod callee, double worth) {}

    private final double leastWorth = LEAST_SHARE * RecordedProfile.totalWork();

    HotInliner(DebugContext debug, FeatureHandler features, HostedUniverse universe, RuntimeConfiguration runtime) {
        super(debug, features, universe, runtime, false, List.of());
    }

    @Override
    protected void inlineTrivialMethods(DebugContext debug) throws InterruptedException {
        // All callees are taken as they were parsed, so that the result does not depend on the order.
        Map<HostedMethod, CompilationGraph> grown = new HashMap<>();
        for (HostedMethod method : universe.getMethods()) {
            RecordedProfile profile = RecordedProfile.of(method.wrapped);
            // A trivial method is copied into all its callers, and so must stay small.
            boolean mayGrow = isOrdinary(method) && !method.compilationInfo.isTrivialMethod();
            boolean isHot = profile == null ? method.format("%H").startsWith(UNRECORDED) : profile.work() > leastWorth;
            if (mayGrow && isHot) {
                grown.put(method, CompilationGraph.encode(grow(method, profile, debug)));
            }
        }
        grown.forEach((method, graph) -> method.compilationInfo.setCompilationGraph(graph));
        super.inlineTrivialMethods(debug);
    }

    private static boolean isOrdinary(HostedMethod method) {
        return method.compilationInfo.getCompilationGraph() != null && !Uninterruptible.Utils.isUninterruptible(method);
    }

    private StructuredGraph grow(HostedMethod method, RecordedProfile profile, DebugContext debug) {
        StructuredGraph graph = graphOf(method, debug);
        double entries = profile == null ? UNRECORDED_NODES * leastWorth : entries(graph, profile);
        boolean hasGrown = true;
        for (int depth = 0; depth < MOST_DEPTH && hasGrown; depth++) {
            hasGrown = false;
            for (Call call : worthyCalls(graph, entries)) {
                if (call.invoke().isAlive() && graph.getNodeCount() + size(call.callee()) <= MOST_NODES) {
                    InliningUtil.inline(call.invoke(), graphOf(call.callee(), debug), false, call.callee());
                    hasGrown = true;
                }
            }
            CanonicalizerPhase.create().apply(graph, runtimeConfig.getProviders());
        }
        return graph;
    }

    /** How often a method was called. That is not recorded, but follows from the call that it makes most often. */
    private static double entries(StructuredGraph graph, RecordedProfile profile) {
        ControlFlowGraph flow = flowOf(graph);
        int most = 0;
        double entries = 0;
        for (Invoke invoke : graph.getInvokes()) {
            FrameState outermost = invoke.stateAfter();
            int at = invoke.bci();
            while (outermost.outerFrameState() != null) {
                outermost = outermost.outerFrameState();
                at = outermost.bci;
            }
            int count = profile.getExecutionCount(at);
            if (count > most) {
                most = count;
                entries = Math.min(count / frequency(invoke, flow), profile.work());
            }
        }
        return entries;
    }

    private List<Call> worthyCalls(StructuredGraph graph, double entries) {
        ControlFlowGraph flow = flowOf(graph);
        List<Call> calls = new ArrayList<>();
        for (Invoke invoke : graph.getInvokes()) {
            if (invoke.getInvokeKind().isDirect()
                    && invoke.getTargetMethod() instanceof HostedMethod callee
                    && mayInline(invoke, callee)) {
                calls.add(new Call(invoke, callee, entries * frequency(invoke, flow) / size(callee)));
            }
        }
        calls.removeIf(call -> call.worth() < leastWorth);
        calls.sort(Comparator.comparingDouble(Call::worth).reversed());
        return calls;
    }

    private boolean mayInline(Invoke invoke, HostedMethod callee) {
        for (FrameState frame = invoke.stateAfter(); frame != null; frame = frame.outerFrameState()) {
            if (callee.equals(frame.getMethod())) {
                return false;
            }
        }
        HostedMethod caller = (HostedMethod) invoke.stateAfter().getMethod();
        return isOrdinary(callee) && !universe.hostVM().neverInlineTrivial(caller.wrapped, callee.wrapped);
    }

    private StructuredGraph graphOf(HostedMethod method, DebugContext debug) {
        return method.compilationInfo.createGraph(
                debug, getCustomizedOptions(method, debug), CompilationIdentifier.INVALID_COMPILATION_ID, true);
    }

    private static int size(HostedMethod method) {
        return method.compilationInfo.getCompilationGraph().getNodeCount();
    }

    private static ControlFlowGraph flowOf(StructuredGraph graph) {
        return ControlFlowGraph.newBuilder(graph)
                .connectBlocks(true)
                .computeLoops(true)
                .computeFrequency(true)
                .build();
    }

    /** How often a call runs for each call of the method that holds it. */
    private static double frequency(Invoke invoke, ControlFlowGraph flow) {
        return flow.blockFor(invoke.asNode()).getRelativeFrequency();
    }
}
