package wavesmith.cli.report;

import java.util.ArrayList;
import java.util.List;
import wavesmith.compiler.report.FunctionReport;
import wavesmith.compiler.report.KernelFigures;
import wavesmith.compiler.report.Occupancy;
import wavesmith.compiler.report.RegisterKind;
import wavesmith.compiler.report.SpilledValue;

/** The sentences that sum up a function, the same in the terminal and on the page. */
final class Verdict {
    private Verdict() {}

    static List<String> of(FunctionReport function) {
        List<String> sentences = new ArrayList<>();
        KernelFigures kernel = function.kernel();
        if (kernel != null) {
            sentences.add(occupancy(kernel));
            Occupancy.Gain next = kernel.occupancy().next();
            if (next != null) {
                boolean spills = function.spills().stream().anyMatch(spill -> spill.kind() != RegisterKind.SGPR);
                sentences.add(
                        spills && next.fewerVgprs() > 0
                                ? "More waves would each have fewer registers, and spill more."
                                : gain(kernel, next));
            }
            if (kernel.usesDynamicLds() && kernel.dynamicLdsBytes() == 0) {
                sentences.add("The LDS that a launch adds is not counted; --dynamic-lds gives it.");
            }
        }
        for (RegisterKind kind : RegisterKind.values()) {
            function.spills().stream()
                    .filter(spill -> spill.kind() == kind)
                    .max((a, b) -> Integer.compare(a.pressure(), b.pressure()))
                    .ifPresent(worst -> sentences.add(spills(function, worst)));
        }
        return sentences;
    }

    private static String occupancy(KernelFigures kernel) {
        Occupancy occupancy = kernel.occupancy();
        List<String> limits = occupancy.limitedBy().stream()
                .map(limit -> switch (limit) {
                    case VGPRS -> vectorRegisters(kernel) + "s";
                    case SGPRS -> "SGPRs";
                    case LDS -> "LDS";
                    case ATTRIBUTE -> "amdgpu-waves-per-eu";
                })
                .toList();
        return limits.isEmpty()
                ? "Occupancy is " + occupancy.waves() + " waves per SIMD, the most there can be."
                : "Occupancy is " + occupancy.waves() + " of " + occupancy.most() + " waves per SIMD, limited by "
                        + String.join(" and ", limits) + ".";
    }

    private static String gain(KernelFigures kernel, Occupancy.Gain next) {
        List<String> savings = new ArrayList<>();
        if (next.fewerVgprs() > 0) {
            savings.add(count(next.fewerVgprs(), vectorRegisters(kernel)) + " fewer");
        }
        if (next.fewerSgprs() > 0) {
            savings.add(count(next.fewerSgprs(), "SGPR") + " fewer");
        }
        if (next.fewerLdsBytes() > 0) {
            savings.add(count(next.fewerLdsBytes(), "byte") + " less LDS");
        }
        return String.join(" and ", savings) + " would give " + next.waves() + " waves.";
    }

    private static String vectorRegisters(KernelFigures kernel) {
        return kernel.agprs() > 0 ? "vector register" : "VGPR";
    }

    private static String spills(FunctionReport function, SpilledValue worst) {
        String kind = worst.kind().name();
        return kind + "s spill: "
                + switch (worst.cause()) {
                    case PRESSURE ->
                        worst.pressure() + " values are live at once, and "
                                + (worst.kind() == RegisterKind.SGPR
                                        ? "there is room for " + worst.capacity() + "."
                                        : function.vectorBudget() + " room for " + worst.capacity() + ".");
                    case CALL -> "more values live across a call than there are " + kind + "s that survive it.";
                    case PLACEMENT -> "there are enough, but not side by side where tuples need them.";
                };
    }

    static String count(int number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }
}
