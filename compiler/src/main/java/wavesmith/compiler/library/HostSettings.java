package wavesmith.compiler.library;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.Attributes;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Program;
import wavesmith.compiler.ir.Refusal;
import wavesmith.isa.Feature;
import wavesmith.isa.Target;

/** The settings of a module's own functions, which a library's functions take on where they leave theirs open. */
final class HostSettings {
    private final Target target;

    /** Null if the module's functions differ in it. */
    private final Attributes.@Nullable FloatMode floatMode;

    HostSettings(Program program) {
        List<Function> functions = program.definitions();
        Function model = functions.stream()
                .filter(Function::isKernel)
                .findFirst()
                .orElse(functions.isEmpty() ? null : functions.getFirst());
        target = model == null ? program.target() : model.target();
        floatMode = model != null && functions.stream().allMatch(function -> sameDenormals(function, model))
                ? model.attributes().floatMode()
                : null;
    }

    private static boolean sameDenormals(Function first, Function second) {
        Attributes.FloatMode a = first.attributes().floatMode();
        Attributes.FloatMode b = second.attributes().floatMode();
        return a.denormals32() == b.denormals32()
                && a.denormals16And64() == b.denormals16And64()
                && !first.attributes().leavesDenormalsOpen();
    }

    Target target() {
        return target;
    }

    void apply(Function original, Function copy) {
        Attributes own = original.attributes();
        Map<String, String> all = new LinkedHashMap<>(own.all());
        Attributes.FloatMode mode = own.floatMode();
        if (floatMode != null && (own.leavesDenormalsOpen() || !own.namesDenormalMode())) {
            mode = new Attributes.FloatMode(
                    floatMode.denormals32(), floatMode.denormals16And64(), mode.ieee(), mode.dx10Clamp(), 0);
        }
        // Bounds on occupancy were inferred for the processor that the library was built on.
        all.remove("amdgpu-waves-per-eu");

        copy.setAttributes(
                new Attributes(all, own.metadata(), mode, own.maxWorkgroupSize(), own.requiredWorkgroupSize(), 0, 0));
        if (all.getOrDefault("target-features", "").contains("+wavefrontsize")) {
            int lanes = original.target().waveSize();
            if (lanes == 32 && !target.has(Feature.WAVE32)) {
                throw new Refusal(
                        copy.location(),
                        copy + " was built for waves of 32 lanes, which " + target.name() + " does not have",
                        "run the front end again for " + target.name());
            }
            copy.setTarget(target.withWaveSize(lanes));
        }
    }
}
