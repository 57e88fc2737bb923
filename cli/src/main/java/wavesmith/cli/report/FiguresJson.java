package wavesmith.cli.report;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import wavesmith.cli.io.JsonText;
import wavesmith.compiler.report.FunctionReport;
import wavesmith.compiler.report.KernelFigures;
import wavesmith.compiler.report.Occupancy;
import wavesmith.compiler.report.Occupancy.Limit;
import wavesmith.compiler.report.RegisterKind;
import wavesmith.compiler.report.Report;

/** Writes the figures of each kernel as JSON. Scripts rely on the keys: more may come, and none may change. */
public final class FiguresJson {
    private FiguresJson() {}

    /** One line, without its end. */
    public static String of(String file, Report report) {
        List<Object> kernels = new ArrayList<>();
        for (FunctionReport function : report.functions()) {
            KernelFigures kernel = function.kernel();
            if (kernel != null) {
                kernels.add(kernel(function, kernel));
            }
        }
        Map<String, @Nullable Object> module = new LinkedHashMap<>();
        module.put("file", file);
        module.put("target", report.target());
        module.put("kernels", kernels);
        return JsonText.compact(module);
    }

    static Map<String, @Nullable Object> kernel(FunctionReport function, KernelFigures kernel) {
        Map<String, @Nullable Object> json = new LinkedHashMap<>();
        json.put("name", function.name());
        json.put("wave_size", kernel.waveSize());
        json.put("max_workgroup_size", kernel.maxWorkgroupSize());
        json.put("vgprs", kernel.vgprs());
        json.put("agprs", kernel.agprs());
        json.put("sgprs", kernel.sgprs());
        json.put("peak_live_vgprs", peak(function, RegisterKind.VGPR));
        json.put("peak_live_agprs", peak(function, RegisterKind.AGPR));
        json.put("peak_live_sgprs", peak(function, RegisterKind.SGPR));
        json.put("spilled_vgprs", kernel.spilledVgprs());
        json.put("spilled_sgprs", kernel.spilledSgprs());
        json.put("lds_bytes", kernel.ldsBytes());
        json.put("uses_dynamic_lds", kernel.usesDynamicLds());
        json.put("dynamic_lds_bytes", kernel.dynamicLdsBytes());
        json.put("scratch_bytes", kernel.scratchBytes());
        json.put("uses_dynamic_stack", kernel.usesDynamicStack());
        json.put("instructions", function.instructions());
        json.put("code_bytes", kernel.codeBytes());
        addOccupancy(json, kernel.occupancy());
        return json;
    }

    private static int peak(FunctionReport function, RegisterKind kind) {
        return function.peak(kind).live(kind);
    }

    private static void addOccupancy(Map<String, @Nullable Object> json, Occupancy occupancy) {
        Map<String, @Nullable Object> allowed = new LinkedHashMap<>();
        for (Limit limit : Limit.values()) {
            allowed.put(key(limit), occupancy.allowedBy(limit));
        }
        List<Object> limits = new ArrayList<>();
        occupancy.limitedBy().forEach(limit -> limits.add(key(limit)));
        json.put("occupancy", occupancy.waves());
        json.put("max_occupancy", occupancy.most());
        json.put("occupancy_by", allowed);
        json.put("limited_by", limits);
        json.put("next", gain(occupancy.next()));
    }

    private static String key(Limit limit) {
        return switch (limit) {
            case VGPRS -> "vgprs";
            case SGPRS -> "sgprs";
            case LDS -> "lds";
            case ATTRIBUTE -> "waves_per_eu";
        };
    }

    private static @Nullable Map<String, @Nullable Object> gain(Occupancy.@Nullable Gain gain) {
        if (gain == null) {
            return null;
        }
        Map<String, @Nullable Object> json = new LinkedHashMap<>();
        json.put("occupancy", gain.waves());
        json.put("fewer_vgprs", gain.fewerVgprs());
        json.put("fewer_sgprs", gain.fewerSgprs());
        json.put("fewer_lds_bytes", gain.fewerLdsBytes());
        return json;
    }
}
