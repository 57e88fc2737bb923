package wavesmith.compiler.machine.finish;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import wavesmith.compiler.object.code.CodeFunction;
import wavesmith.compiler.object.code.Listing;
import wavesmith.compiler.pipeline.Pass;
import wavesmith.compiler.pipeline.Passes;
import wavesmith.emulator.Emulator;
import wavesmith.emulator.Finding;
import wavesmith.isa.Feature;
import wavesmith.isa.Generation;
import wavesmith.isa.Target;
import wavesmith.isa.text.Assembler;

/**
 * Holds both hazard tables, the compiler's and the checker's, against what llc does with the same instructions. The
 * compiler must cure at least as much, and the checker must accept both cures and refuse a shorter one.
 */
class HazardWitnessTest {
    /** For each target. With enough, all pairs are tried. */
    private static final int PROBES = Integer.getInteger("wavesmith.probes", 250);

    private static final Set<String> CURING_STEPS = Set.of(
            "errata",
            "replay",
            "wait-states",
            "forwarding",
            "overwrites",
            "scalar-hazards",
            "coexecution",
            "state-hazards",
            "translations");

    @ParameterizedTest
    @CsvSource(textBlock = """
        gfx600, 64
        gfx700, 64
        gfx803, 64
        gfx900, 64
        gfx906, 64
        gfx908, 64
        gfx90a, 64
        gfx942, 64
        gfx950, 64
        gfx1010, 32
        gfx1030, 32
        gfx1100, 32
        gfx1100, 64
        gfx1201, 32
            gfx1250, 32
        """)
    void curesAgreeWithLlvms(String name, int lanes) throws IOException {
        Target target = Target.named(name).withWaveSize(lanes);
        List<List<String>> llvms = probe(target);
        List<List<String>> ours =
                llvms.stream().map(code -> cure(target, bare(code))).toList();
        Map<Integer, String> inLlvms = findings(target, llvms, false);
        Map<Integer, String> inOurs = findings(target, ours, true);
        Map<Integer, String> inWeakened = findings(
                target, llvms.stream().map(code -> weaken(target, code)).toList(), false);
        List<String> differences = new ArrayList<>();
        int cured = 0;
        for (int i = 0; i < llvms.size(); i++) {
            if (inLlvms.getOrDefault(i, "").startsWith("missing wait")) {
                continue;
            }
            String code = String.join("; ", llvms.get(i));
            int needed = strength(target, llvms.get(i));
            cured += needed > 0 ? 1 : 0;
            Set<Departure.Side> excused = Departure.sidesFor(name, code);
            if (strength(target, ours.get(i)) < needed) {
                differences.add("the compiler cures less: " + code);
            }
            if (needed > 0 && !inWeakened.containsKey(i) && !excused.contains(Departure.Side.CHECKER_ASKS_LESS)) {
                differences.add("the checker asks less: " + code);
            }
            if (inLlvms.containsKey(i) && !excused.contains(Departure.Side.CHECKER_ASKS_MORE)) {
                differences.add("the checker asks more: " + code + " | " + inLlvms.get(i));
            }
            if (inOurs.containsKey(i)) {
                differences.add("the checker refuses the compiler's: " + ours.get(i) + " | " + inOurs.get(i));
            }
        }
        System.out.printf("%s, wave%d: %d probes, of which llc cures %d%n", name, lanes, llvms.size(), cured);
        assertThat(differences).isEmpty();
    }

    private static List<List<String>> probe(Target target) throws IOException {
        HazardProbes source = new HazardProbes(target);
        Random random = new Random(1);
        List<String> probes = source.pairs();
        if (target.generation().atLeast(Generation.GFX10)) {
            probes.addAll(source.triples(2 * probes.size(), random));
        }
        Collections.shuffle(probes, random);
        return source.curedByLlvm(probes.subList(0, Math.min(PROBES, probes.size())));
    }

    private static boolean isCure(String line) {
        return line.matches("(s_nop|s_waitcnt_depctr|s_wait_alu).*|s_mov_b32 null, 0|v_nop|v_mov_b32_e.. (v\\d+), \\2");
    }

    private static List<String> bare(List<String> code) {
        return code.stream().filter(line -> !isCure(line)).toList();
    }

    /** Counts wait states up to gfx9. Later designs have several cures for one hazard, so there any counts as one. */
    private static int strength(Target target, List<String> code) {
        int waitStates = code.stream()
                .filter(HazardWitnessTest::isCure)
                .mapToInt(
                        line -> line.startsWith("s_nop") ? Integer.parseInt(line.substring("s_nop ".length())) + 1 : 1)
                .sum();
        return target.generation().atLeast(Generation.GFX10) ? Math.min(waitStates, 1) : waitStates;
    }

    private static List<String> weaken(Target target, List<String> code) {
        List<String> weakened = new ArrayList<>(bare(code));
        weakened.addAll(1, Collections.nCopies(Math.max(0, strength(target, code) - 1), "s_nop 0"));
        return weakened;
    }

    private static List<String> cure(Target target, List<String> code) {
        CodeFunction function = Snippet.parse(target, false, String.join("\n", code));
        for (Pass.OnCode step : Passes.finishing(target)) {
            if (CURING_STEPS.contains(step.name())) {
                step.action().accept(function);
            }
        }
        return Listing.of(function).lines().map(String::strip).toList();
    }

    /** Checks each probe as a function of one object, and returns its first finding. LLVM's code has errata. */
    private static Map<Integer, String> findings(Target target, List<List<String>> probes, boolean withErrata) {
        StringBuilder text = new StringBuilder(".text\n");
        for (int i = 0; i < probes.size(); i++) {
            text.append(
                    ".type p%1$d, @function\np%1$d:\n%2$s\ns_endpgm\n".formatted(i, String.join("\n", probes.get(i))));
        }
        Map<Integer, String> findings = new HashMap<>();
        for (Finding finding : Emulator.load(new Assembler(target).assemble(text + kernelFor(target)))
                .check()) {
            if (finding.erratum().isPresent() && !withErrata) {
                continue;
            }
            findings.merge(
                    Integer.valueOf(finding.function().substring(1)),
                    finding.reason(),
                    (first, later) -> later.startsWith("missing wait") ? later : first);
        }
        return findings;
    }

    /** Only a kernel tells the wave size of an object's functions. */
    private static String kernelFor(Target target) {
        return """
            .p2align 8
            k: s_endpgm
            .rodata
            .p2align 6
            .amdhsa_kernel k
              .amdhsa_next_free_vgpr 4
              .amdhsa_next_free_sgpr 4
              .amdhsa_system_sgpr_workgroup_id_x 0
              %s
            .end_amdhsa_kernel
            .amdgpu_metadata
            amdhsa.version: [1, 2]
            amdhsa.kernels:
              - { .name: k, .symbol: k.kd, .wavefront_size: %d, .max_flat_workgroup_size: 64, .sgpr_count: 4, .vgpr_count: 4, .kernarg_segment_size: 0, .kernarg_segment_align: 4, .group_segment_fixed_size: 0, .private_segment_fixed_size: 0 }
            .end_amdgpu_metadata
            """.formatted(
                        target.has(Feature.UNIFIED_REGISTER_FILE) ? ".amdhsa_accum_offset 4" : "", target.waveSize());
    }
}
