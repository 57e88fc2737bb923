package wavesmith.compiler.fuzz;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import wavesmith.isa.Feature;
import wavesmith.isa.IsaExtension;
import wavesmith.isa.Target;

/** What a kernel is compiled for: a processor or a generic target with its wave size, and modes as for {@code -mattr}. */
record Machine(Target target, String modes) {
    /** Kernels call intrinsics that need these. */
    private static final Set<IsaExtension> NEEDED = EnumSet.of(
            IsaExtension.DPP,
            IsaExtension.DPP8,
            IsaExtension.MAI_INSTS,
            IsaExtension.XF32_INSTS,
            IsaExtension.FP8_INSTS);

    /** Mostly the named processor itself, and now and then a relative of it. */
    static Machine random(String name, Choices choose) {
        Target named = Target.named(name);
        Target target = choose.oneIn(4) ? choose.among(relatives(named)) : named;
        boolean hasChoice = target.hasWaves(32) && target.hasWaves(64);
        int waveSize = hasChoice && choose.oneIn(3) ? 64 : target.waveSize();
        List<String> modes = new ArrayList<>(List.of(
                "+wavefrontsize" + waveSize,
                choose.word(
                        hasChoice
                                ? "-cumode -cumode +cumode"
                                : target.has(Feature.XNACK)
                                        ? "+wavefrontsize" + waveSize + " -xnack +xnack"
                                        : "+wavefrontsize64 -xnack")));
        if (choose.oneIn(4)) {
            modes.add("+enable-flat-scratch");
        }
        if (choose.oneIn(6)) {
            Stream.of(IsaExtension.values())
                    .filter(extension -> !NEEDED.contains(extension) && choose.oneIn(2))
                    .forEach(extension -> modes.add("-" + extension));
        }
        return new Machine(target.withWaveSize(waveSize), String.join(",", modes));
    }

    /** A generic target counts as much as several processors. */
    private static List<Target> relatives(Target target) {
        return Target.all().stream()
                .filter(other -> other.generation() == target.generation()
                        && other.has(Feature.CLUSTERS) == target.has(Feature.CLUSTERS)
                        && other.hasFlatAddresses() == target.hasFlatAddresses()
                        && Stream.of(
                                        Feature.AGPRS,
                                        Feature.UNIFIED_REGISTER_FILE,
                                        Feature.ARCHITECTED_FLAT_SCRATCH,
                                        Feature.OVERWRITE_HAZARDS)
                                .allMatch(feature -> other.has(feature) == target.has(feature)))
                .flatMap(other -> Stream.generate(() -> other).limit(other.isGeneric() ? 4 : 1))
                .toList();
    }
}
