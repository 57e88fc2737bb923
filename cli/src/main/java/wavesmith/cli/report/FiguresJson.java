package wavesmith.cli.report;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import org.jspecify.annotations.Nullable;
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
        JsonArray kernels = new JsonArray();
        for (FunctionReport function : report.functions()) {
            KernelFigures kernel = function.kernel();
            if (kernel != null) {
                kernels.add(kernel(function, kernel));
            }
        }
        JsonObject module = new JsonObject();
        module.addProperty("file", file);
        module.addProperty("target", report.target());
        module.add("kernels", kernels);
        return module.toString();
    }

    static JsonObject kernel(FunctionReport function, KernelFigures kernel) {
        JsonObject json = new JsonObject();
        json.addProperty("name", function.name());
        json.addProperty("wave_size", kernel.waveSize());
        json.addProperty("max_workgroup_size", kernel.maxWorkgroupSize());
        json.addProperty("vgprs", kernel.vgprs());
        json.addProperty("agprs", kernel.agprs());
        json.addProperty("sgprs", kernel.sgprs());
        json.addProperty("peak_live_vgprs", peak(function, RegisterKind.VGPR));
        json.addProperty("peak_live_agprs", peak(function, RegisterKind.AGPR));
        json.addProperty("peak_live_sgprs", peak(function, RegisterKind.SGPR));
        json.addProperty("spilled_vgprs", kernel.spilledVgprs());
        json.addProperty("spilled_sgprs", kernel.spilledSgprs());
        json.addProperty("lds_bytes", kernel.ldsBytes());
        json.addProperty("uses_dynamic_lds", kernel.usesDynamicLds());
        json.addProperty("dynamic_lds_bytes", kernel.dynamicLdsBytes());
        json.addProperty("scratch_bytes", kernel.scratchBytes());
        json.addProperty("uses_dynamic_stack", kernel.usesDynamicStack());
        json.addProperty("instructions", function.instructions());
        json.addProperty("code_bytes", kernel.codeBytes());
        addOccupancy(json, kernel.occupancy());
        return json;
    }

    private static int peak(FunctionReport function, RegisterKind kind) {
        return function.peak(kind).live(kind);
    }

    private static void addOccupancy(JsonObject json, Occupancy occupancy) {
        JsonObject allowed = new JsonObject();
        for (Limit limit : Limit.values()) {
            allowed.addProperty(key(limit), occupancy.allowedBy(limit));
        }
        JsonArray limits = new JsonArray();
        occupancy.limitedBy().forEach(limit -> limits.add(key(limit)));
        json.addProperty("occupancy", occupancy.waves());
        json.addProperty("max_occupancy", occupancy.most());
        json.add("occupancy_by", allowed);
        json.add("limited_by", limits);
        json.add("next", gain(occupancy.next()));
    }

    private static String key(Limit limit) {
        return switch (limit) {
            case VGPRS -> "vgprs";
            case SGPRS -> "sgprs";
            case LDS -> "lds";
            case ATTRIBUTE -> "waves_per_eu";
        };
    }

    private static JsonElement gain(Occupancy.@Nullable Gain gain) {
        if (gain == null) {
            return JsonNull.INSTANCE;
        }
        JsonObject json = new JsonObject();
        json.addProperty("occupancy", gain.waves());
        json.addProperty("fewer_vgprs", gain.fewerVgprs());
        json.addProperty("fewer_sgprs", gain.fewerSgprs());
        json.addProperty("fewer_lds_bytes", gain.fewerLdsBytes());
        return json;
    }
}
