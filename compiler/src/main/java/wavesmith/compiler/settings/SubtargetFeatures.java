package wavesmith.compiler.settings;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import wavesmith.isa.IsaExtension;
import wavesmith.isa.Target;

/**
 * What a list of LLVM's subtarget features asks for, as {@code -mattr} and "target-features" give it. Each entry is a
 * mode, turns an {@link IsaExtension} off, is known to change no result, or is refused.
 *
 * @param modes the entries for {@link Target#with}, in their order
 * @param turnedOff the extensions whose last entry has a minus
 */
public record SubtargetFeatures(List<String> modes, List<IsaExtension> turnedOff) {
    private static final Set<String> MODES =
            Set.of("wavefrontsize32", "wavefrontsize64", "cumode", "enable-flat-scratch", "xnack", "sramecc");

    /** With a plus, these ask for other code than Wavesmith writes. */
    private static final Set<String> OTHER_CODE = words("""
        dynamic-vgpr dynamic-vgpr-block-size-32 force-store-sc0-sc1 precise-memory tgsplit wavefrontsize16
        """);

    /** Either sign is harmless: they steer LLVM's passes, or give leave for something that Wavesmith does not do. */
    private static final Set<String> TUNING = words("""
        1536-physical-vgprs allocate1_5xvgprs assembler-permissive-wavesize auto-waitcnt-before-barrier block-vgpr-csr
        DumpCode dumpcode enable-ds128 enable-prt-strict-null fast-denormal-f32 fast-fmaf flat-for-global
        full-rate-64-ops gfx11-full-vgprs half-rate-64-ops instcachelinesize64 instcachelinesize128 ldsbankcount16
        ldsbankcount32 load-store-opt max-private-element-size-4 max-private-element-size-8
        max-private-element-size-16 promote-alloca real-true16 relaxed-buffer-oob-mode safe-cu-prefetch
        safe-smem-prefetch si-scheduler unsafe-ds-offset-folding
        """);

    /** Either sign is harmless: no target has them, or they name a limit that its code obeys in any case. */
    private static final Set<String> LIMITS_AND_FOREIGN = words("""
        1024-addressable-vgprs 45-bit-num-records-buffer-resource 64-bit-literals addressablelocalmemorysize32768
        addressablelocalmemorysize327680 asynccnt clusters d16-write-vgpr32 emulated-system-scope-atomics flat-gvs-mode
        gfx1250-insts gfx125x-lowest-rate-wmma gfx13 gfx13-insts globally-addressable-scratch
        lds-barrier-arrive-atomic min3-max3-pkf16 no-f16-pseudo-scalar-trans-inline-constants packed-fp64-ops
        packed-u64-ops point-sample-accel required-export-priority requires-cov6 requires-initial-unclause-vmem
        restricted-soffset sea-islands setreg-vgpr-msb-fixup southern-islands trig-reduced-range unpacked-d16-vmem
        vgpr-align2 volcanic-islands vop3px2-increments-va-vdst-twice wait-xcnt waits-before-system-scope-stores
        """);

    private static final Set<String> LIMIT_ENDINGS = Set.of("bug", "hazard", "hazards");

    /**
     * A plus is harmless, since the processor decides what there is. A minus is refused: Wavesmith's code may rely on
     * these wherever the processor has them.
     */
    private static final Set<String> ABILITIES = words("""
        a16 addressablelocalmemorysize65536 addressablelocalmemorysize163840
        agent-scope-fine-grained-remote-memory-atomics aperture-regs architected-flat-scratch architected-sgprs
        default-component-broadcast default-component-zero dpp-64bit dpp-row-bcast dpp-src1-sgpr dpp-wavefront-shifts
        dx10-clamp-and-ieee-mode flat-address-space flat-inst-offsets flat-offset-bits-12 flat-offset-bits-24
        flat-signed-offset fmaf fp64 g16 gds gfx9 gfx10 gfx11 gfx12 inv-2pi-inline-imm max-hard-clause-length-32
        max-hard-clause-length-63 mimg-r128 minimum3-maximum3-f16 minimum3-maximum3-f32 minimum3-maximum3-pkf16 movrel
        no-sdst-cmpx packed-tid r128-a16 s-barrier-leave-imm s-memrealtime s-wakeup-imm scalar-atomics
        scalar-dwordx3-loads scalar-stores sdwa-mav sdwa-omod sdwa-out-mods-vopc sdwa-scalar sdwa-sdst
        shader-cycles-hi-lo-registers shader-cycles-register trap-handler true16 unaligned-access-mode
        unaligned-buffer-access unaligned-ds-access unaligned-scratch-access vgpr-index-mode vmem-write-vgpr-in-order
        vop3-literal vop3p vscnt xnack-on-off-modes
        """);

    private static final Set<String> ABILITY_ENDINGS = Set.of("insts", "inst", "encoding", "support");

    private static Set<String> words(String text) {
        return Set.of(text.strip().replace('\n', ' ').split(" ", -1));
    }

    /**
     * Reads entries that are separated by commas. Of two with one name, the later counts.
     *
     * @throws IllegalArgumentException for an entry that is unknown or cannot be honoured
     */
    public static SubtargetFeatures parse(String list) {
        List<String> modes = new ArrayList<>();
        Map<String, Boolean> others = new LinkedHashMap<>();
        for (String word : list.split(",", -1)) {
            String entry = word.strip();
            if (entry.isEmpty()) {
                continue;
            }
            if (entry.charAt(0) != '+' && entry.charAt(0) != '-') {
                throw unknown(entry);
            }
            if (MODES.contains(entry.substring(1))) {
                modes.add(entry);
            } else {
                others.put(entry.substring(1), entry.charAt(0) == '+');
            }
        }
        List<IsaExtension> turnedOff = new ArrayList<>();
        for (Map.Entry<String, Boolean> entry : others.entrySet()) {
            if (!isHarmless(entry.getKey(), entry.getValue())) {
                turnedOff.add(honoured(entry.getKey(), entry.getValue()));
            }
        }
        return new SubtargetFeatures(modes, turnedOff);
    }

    private static boolean isHarmless(String name, boolean isOn) {
        if (TUNING.contains(name) || LIMITS_AND_FOREIGN.contains(name) || LIMIT_ENDINGS.contains(ending(name))) {
            return true;
        }
        return isOn ? isAbility(name) : OTHER_CODE.contains(name);
    }

    private static boolean isAbility(String name) {
        return ABILITY_ENDINGS.contains(ending(name)) || ABILITIES.contains(name) || IsaExtension.named(name) != null;
    }

    private static String ending(String name) {
        return name.substring(name.lastIndexOf('-') + 1);
    }

    private static IsaExtension honoured(String name, boolean isOn) {
        IsaExtension extension = IsaExtension.named(name);
        if (extension != null) {
            return extension;
        }
        String entry = (isOn ? "+" : "-") + name;
        throw isAbility(name) || OTHER_CODE.contains(name)
                ? new IllegalArgumentException("the attribute " + entry + " is not supported")
                : unknown(entry);
    }

    private static IllegalArgumentException unknown(String entry) {
        return new IllegalArgumentException("unknown attribute '" + entry
                + "'; an attribute is + or -, then wavefrontsize32, wavefrontsize64, cumode, enable-flat-scratch, xnack,"
                + " sramecc or the name of another of LLVM's features");
    }

    /** The last entry for a mode; empty if there is none. */
    String mode(String name) {
        for (String entry : modes.reversed()) {
            if (entry.substring(1).equals(name)) {
                return entry;
            }
        }
        return "";
    }
}
