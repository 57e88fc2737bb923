package wavesmith.cli.llc;

import java.util.Set;

/**
 * The flags of llc that steer LLVM's own passes, checks and comments. None can change what a kernel computes or how it
 * is called, so they are passed over. A flag that could, such as {@code -denormal-fp-math}, is not among them.
 */
public final class TuningFlags {
    private static final Set<String> SWITCHES = names("""
        addrsig asm-show-inst asm-verbose data-sections function-sections unique-section-names
        disable-verify verify-machineinstrs verify-coalescing verify-misched verify-regalloc verify-dom-info
        verify-loop-info amdgpu-verify-hsa-metadata fatal-warnings no-warn discard-value-names opaque-pointers
        global-isel fast-isel new-reg-bank-select enable-new-pm enable-ipra optimize-regalloc
        enable-misched enable-post-misched misched-cluster misched-postra post-RA-scheduler
        enable-shrink-wrap enable-tail-merge tailcallopt disable-tail-calls combiner-global-alias-analysis
        disable-block-placement disable-branch-fold disable-cgp disable-constant-hoisting disable-copyprop
        disable-early-ifcvt disable-early-taildup disable-lsr disable-machine-cse disable-machine-dce
        disable-machine-licm disable-machine-sink disable-peephole disable-post-ra disable-postra-machine-licm
        disable-postra-machine-sink disable-simplify-libcalls disable-tail-duplicate
        disable-promote-alloca-to-lds disable-promote-alloca-to-vector
        structurizecfg-relaxed-uniform-regions structurizecfg-skip-uniform-regions enable-amdgpu-aa
        amdgpu-bypass-slow-div amdgpu-dce-in-ra amdgpu-disable-clustered-low-occupancy-reschedule
        amdgpu-disable-loop-alignment amdgpu-disable-unclustered-high-rp-reschedule amdgpu-dpp-combine
        amdgpu-early-ifcvt amdgpu-early-inline-all amdgpu-enable-delay-alu amdgpu-enable-image-intrinsic-optimizer
        amdgpu-enable-merge-m0 amdgpu-enable-pre-ra-optimizations amdgpu-enable-promote-kernel-arguments
        amdgpu-enable-rewrite-partial-reg-uses amdgpu-enable-uniform-intrinsic-combine amdgpu-enable-vopd
        amdgpu-function-calls amdgpu-igrouplp-exact-solver amdgpu-ir-lower-kernel-arguments amdgpu-kernarg-preload
        amdgpu-load-store-vectorizer amdgpu-loop-prefetch amdgpu-mfma-vgpr-form amdgpu-opt-exec-mask-pre-ra
        amdgpu-opt-vgpr-liverange amdgpu-prealloc-sgpr-spill-vgprs amdgpu-reassign-regs amdgpu-scalar-ir-passes
        amdgpu-scalarize-global-loads amdgpu-schedule-relaxed-occupancy amdgpu-sdwa-peephole
        amdgpu-set-wave-priority amdgpu-spill-sgpr-to-vgpr amdgpu-spill-vgpr-to-agpr amdgpu-super-align-lds-globals
        amdgpu-unroll-runtime-local amdgpu-use-aa-in-codegen amdgpu-use-amdgpu-trackers
        amdgpu-use-divergent-register-indexing amdgpu-vgpr-index-mode
        amdgpu-coerce-illegal-types amdgpu-enable-max-ilp-scheduling-strategy amdgpu-sroa enable-noalias-to-md-conversion
        greedy-regclass-priority-trumps-globalness greedy-reverse-local-assignment lsr-drop-solution
        unroll-allow-partial unroll-runtime vectorize-loops vectorize-slp
        """);

    private static final Set<String> WITH_VALUE = names("""
        code-model frame-pointer debugger-tune global-isel-abort regalloc sgpr-regalloc vgpr-regalloc wwm-regalloc
        misched misched-prera-direction misched-postra-direction pre-RA-sched tail-dup-size
        align-all-blocks align-all-functions align-all-nofallthru-blocks inline-threshold unroll-threshold
        amdgpu-atomic-optimizer-strategy amdgpu-barrier-signal-wait-latency amdgpu-hard-clause-length-limit
        amdgpu-igrouplp-exact-solver-cutoff amdgpu-igrouplp-exact-solver-max-branches amdgpu-indirect-access-weight
        amdgpu-inline-arg-alloca-cost amdgpu-inline-arg-alloca-cutoff amdgpu-inline-max-bb
        amdgpu-kernarg-preload-count amdgpu-large-stride-threshold amdgpu-large-stride-weight
        amdgpu-limit-wave-threshold amdgpu-long-branch-factor amdgpu-lower-module-lds-strategy
        amdgpu-max-memory-clause amdgpu-membound-threshold amdgpu-memcpy-loop-unroll amdgpu-mfma-padding-ratio
        amdgpu-nsa-threshold amdgpu-promote-alloca-to-vector-limit amdgpu-promote-alloca-to-vector-max-regs
        amdgpu-promote-alloca-to-vector-vgpr-ratio amdgpu-sched-strategy amdgpu-schedule-metric-bias
        amdgpu-scheduler-pending-queue-limit amdgpu-set-wave-priority-valu-insts-threshold
        amdgpu-unroll-max-block-to-analyze amdgpu-unroll-threshold-if amdgpu-unroll-threshold-local
        amdgpu-unroll-threshold-private inlinehint-threshold pragma-unroll-threshold slp-threshold unroll-count
        unroll-max-count
        """);

    private TuningFlags() {}

    private static Set<String> names(String table) {
        return Set.of(table.strip().replace('\n', ' ').split(" ", -1));
    }

    /** Takes a flag's name, without dashes or a value. */
    public static boolean includes(String name) {
        return isSwitch(name) || takesValue(name);
    }

    static boolean isSwitch(String name) {
        return SWITCHES.contains(name);
    }

    static boolean takesValue(String name) {
        return WITH_VALUE.contains(name);
    }
}
