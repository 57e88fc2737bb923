package wavesmith.compiler;

import java.util.Set;

/**
 * The names that LLVM takes in {@code -mattr} besides the modes. Nearly all describe a processor or tune LLVM's passes,
 * and are passed over: the processor decides which instructions there are.
 */
final class SubtargetFeatures {
    /** These ask for other code than Wavesmith writes. */
    private static final Set<String> REFUSED = Set.of(
            "+precise-memory",
            "+tgsplit",
            "-trap-handler",
            "-unaligned-access-mode",
            "-unaligned-buffer-access",
            "-unaligned-ds-access",
            "-unaligned-scratch-access",
            "+wavefrontsize16");

    /** Whole families of names end in these. */
    private static final Set<String> ENDINGS = Set.of("insts", "inst", "bug", "hazard", "encoding", "support");

    private static final Set<String> OTHERS =
            Set.of("""
                a16 addressablelocalmemorysize163840 addressablelocalmemorysize32768 addressablelocalmemorysize65536
                agent-scope-fine-grained-remote-memory-atomics allocate1_5xvgprs aperture-regs architected-flat-scratch
                architected-sgprs atomic-fmin-fmax-flat-f32 atomic-fmin-fmax-flat-f64 atomic-fmin-fmax-global-f32
                atomic-fmin-fmax-global-f64 auto-waitcnt-before-barrier back-off-barrier block-vgpr-csr
                default-component-broadcast default-component-zero dpp dpp-64bit dpp-src1-sgpr dpp8 DumpCode dumpcode
                enable-ds128 enable-prt-strict-null fast-denormal-f32 fast-fmaf flat-address-space flat-for-global
                flat-inst-offsets fmaf fp64 full-rate-64-ops g16 gds gfx9 gfx10 gfx11 gfx12 gws half-rate-64-ops
                inv-2pi-inline-imm kernarg-preload ldsbankcount16 ldsbankcount32 load-store-opt max-hard-clause-length-32
                max-hard-clause-length-63 max-private-element-size-16 max-private-element-size-4 max-private-element-size-8
                mimg-r128 minimum3-maximum3-f16 minimum3-maximum3-f32 minimum3-maximum3-pkf16 movrel no-sdst-cmpx
                packed-fp32-ops packed-tid permlane16-swap permlane32-swap precise-memory promote-alloca pseudo-scalar-trans
                r128-a16 real-true16 relaxed-buffer-oob-mode restricted-soffset s-memrealtime safe-smem-prefetch salu-float
                scalar-atomics scalar-dwordx3-loads scalar-stores sdwa sdwa-mav sdwa-omod sdwa-out-mods-vopc sdwa-scalar
                sdwa-sdst shader-cycles-hi-lo-registers shader-cycles-register si-scheduler tgsplit trap-handler true16
                unaligned-access-mode unaligned-buffer-access unaligned-ds-access unaligned-scratch-access
                unsafe-ds-offset-folding vgpr-align2 vgpr-index-mode vop3-literal vop3p vopd vscnt wavefrontsize16
                """.strip().replace('\n', ' ').split(" ", -1));

    private SubtargetFeatures() {}

    /**
     * Whether an attribute, with its sign, is one of these.
     *
     * @throws IllegalArgumentException if it is, and cannot be passed over
     */
    static boolean isPassedOver(String attribute) {
        if (REFUSED.contains(attribute)) {
            throw new IllegalArgumentException("the attribute " + attribute + " is not supported");
        }
        String name = attribute.substring(1);
        return (attribute.startsWith("+") || attribute.startsWith("-"))
                && (OTHERS.contains(name) || ENDINGS.contains(name.substring(name.lastIndexOf('-') + 1)));
    }
}
