package wavesmith.compiler.read.build;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.Attributes;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Refusal;
import wavesmith.isa.Feature;
import wavesmith.isa.Target;

/** Takes a function's attributes and metadata apart into its {@link Attributes} and its wave size. */
public final class FunctionSettings {
    private static final String REQUIRED_SIZE = "reqd_work_group_size";

    private final Function function;
    private final Map<String, String> all;

    private FunctionSettings(Function function, Map<String, String> all) {
        this.function = function;
        this.all = all;
    }

    /** Whether metadata of this kind on a function reaches the code object. */
    public static boolean keeps(String kind) {
        return kind.startsWith("kernel_arg_")
                || kind.equals(REQUIRED_SIZE)
                || kind.equals("work_group_size_hint")
                || kind.equals("vec_type_hint")
                || kind.equals(RuntimeHandles.ASSOCIATED)
                || kind.equals("llvm.amdgcn.lds.kernel.id");
    }

    public static void apply(Function function, Map<String, String> all, Map<String, Metadata> attachments) {
        Map<String, List<String>> metadata = new LinkedHashMap<>();
        for (Map.Entry<String, Metadata> attachment : attachments.entrySet()) {
            List<String> operands = new ArrayList<>();
            for (Metadata operand : attachment.getValue().operands()) {
                operands.add(operand.text());
            }
            metadata.put(attachment.getKey(), operands);
        }
        String handle = RuntimeHandles.exportKernel(function, attachments);
        metadata.compute(RuntimeHandles.ASSOCIATED, (_, _) -> handle == null ? null : List.of(handle));
        FunctionSettings settings = new FunctionSettings(function, withImplied(all));
        function.setTarget(settings.target());
        function.setAttributes(settings.attributes(metadata, attachments.get(REQUIRED_SIZE)));
    }

    /** A naked function's assembly does its own returning, and LLVM 23 has an attribute for what was a feature. */
    private static Map<String, String> withImplied(Map<String, String> given) {
        if (!given.containsKey("naked") && !given.containsKey("amdgpu-tg-split")) {
            return given;
        }
        Map<String, String> all = new LinkedHashMap<>(given);
        if (given.containsKey("naked")) {
            all.put("noinline", "");
        }
        if (given.containsKey("amdgpu-tg-split")) {
            all.merge("target-features", "+tgsplit", (features, added) -> features + "," + added);
        }
        return all;
    }

    /** A declaration has no code. Only a workgroup size matters, which bounds the registers of its definition. */
    public static void applyToDeclaration(Function function, Map<String, String> all) {
        if (all.containsKey("amdgpu-flat-work-group-size")) {
            function.setAttributes(new FunctionSettings(function, all).attributes(Map.of(), null));
            return;
        }
        Attributes usual = Attributes.DEFAULT;
        function.setAttributes(
                new Attributes(all, Map.of(), usual.floatMode(), usual.maxWorkgroupSize(), List.of(), 0, 0));
    }

    private Target target() {
        Target target = function.target();
        String features = all.getOrDefault("target-features", "");
        int narrow = features.lastIndexOf("+wavefrontsize32");
        int wide = features.lastIndexOf("+wavefrontsize64");
        if (narrow > wide && !target.has(Feature.WAVE32)) {
            throw new Refusal(
                    function.location(),
                    function + " was built for waves of 32 lanes, which " + target.name() + " does not have",
                    "run the front end again for " + target.name());
        }
        return narrow == wide ? target : target.withWaveSize(narrow > wide ? 32 : 64);
    }

    private Attributes attributes(Map<String, List<String>> metadata, @Nullable Metadata required) {
        int most = function.target().maxWorkgroupSize();
        int[] sizes = pair("amdgpu-flat-work-group-size");
        int[] waves = pair("amdgpu-waves-per-eu");
        // LLVM passes over bounds that cannot be met.
        int maxSize = sizes[0] >= 1 && sizes[0] <= sizes[1] && sizes[1] <= most ? sizes[1] : most;
        boolean hasWaves = waves[0] >= 1 && (waves[1] == 0 || waves[0] <= waves[1]);
        Attributes.FloatMode mode = DenormalModes.of(function, all, isOn("amdgpu-ieee"), isOn("amdgpu-dx10-clamp"));
        return new Attributes(
                all, metadata, mode, maxSize, requiredSize(required), hasWaves ? waves[0] : 0, hasWaves ? waves[1] : 0);
    }

    private List<Integer> requiredSize(@Nullable Metadata required) {
        if (required == null) {
            return List.of();
        }
        List<Integer> sizes = new ArrayList<>();
        for (Metadata size : required.operands()) {
            sizes.add(Math.clamp(size.number(), 0, Integer.MAX_VALUE));
        }
        if (sizes.size() != 3 || sizes.contains(0)) {
            throw new Refusal(
                    function.location(), REQUIRED_SIZE + " of " + function + " must be three positive numbers");
        }
        return sizes;
    }

    /** One or two numbers; what is absent is 0. */
    private int[] pair(String name) {
        String value = all.get(name);
        if (value == null) {
            return new int[2];
        }
        int comma = value.indexOf(',');
        try {
            int first = Integer.parseInt((comma < 0 ? value : value.substring(0, comma)).strip());
            return new int[] {
                first,
                comma < 0 ? 0 : Integer.parseInt(value.substring(comma + 1).strip())
            };
        } catch (NumberFormatException malformed) {
            throw invalid(name, value, "one or two numbers");
        }
    }

    private boolean isOn(String name) {
        String value = all.getOrDefault(name, "");
        return switch (value) {
            case "", "true" -> true;
            case "false" -> false;
            default -> throw invalid(name, value, "true or false");
        };
    }

    private Refusal invalid(String name, String value, String expected) {
        return new Refusal(
                function.location(),
                "the attribute \"" + name + "\" of " + function + " must be " + expected + ", but is \"" + value
                        + "\"");
    }
}
