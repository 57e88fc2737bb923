package wavesmith.cli.report;

import wavesmith.compiler.report.CodeLine;
import wavesmith.compiler.report.FunctionReport;
import wavesmith.compiler.report.KernelFigures;
import wavesmith.compiler.report.Occupancy;
import wavesmith.compiler.report.Occupancy.Limit;
import wavesmith.compiler.report.Provenance;
import wavesmith.compiler.report.RegisterKind;
import wavesmith.compiler.report.Report;
import wavesmith.isa.file.Printable;

/** Writes a table for each kernel, for a terminal. */
public final class KernelTables {
    private final String file;
    private final Report report;
    private final StringBuilder out = new StringBuilder();

    private KernelTables(String file, Report report) {
        this.file = file;
        this.report = report;
    }

    public static String of(String file, Report report) {
        KernelTables tables = new KernelTables(file, report);
        for (FunctionReport function : report.functions()) {
            KernelFigures kernel = function.kernel();
            if (kernel != null) {
                tables.add(function, kernel);
            }
        }
        if (tables.out.isEmpty()) {
            tables.line(file + " has no kernel");
        }
        return tables.out.toString();
    }

    private void add(FunctionReport function, KernelFigures kernel) {
        Occupancy occupancy = kernel.occupancy();
        line(file + ": " + function.name() + " (" + report.target() + ", wave" + kernel.waveSize()
                + ", workgroups of up to " + kernel.maxWorkgroupSize() + ")");
        row("", "Used", "Allows", "");
        row("VGPRs", kernel.vgprs(), waves(occupancy, Limit.VGPRS), peak(function, RegisterKind.VGPR));
        if (kernel.agprs() > 0) {
            row("AGPRs", kernel.agprs(), "", peak(function, RegisterKind.AGPR));
        }
        row("SGPRs", kernel.sgprs(), waves(occupancy, Limit.SGPRS), peak(function, RegisterKind.SGPR));
        String added = kernel.dynamicLdsBytes() > 0 ? ", " + kernel.dynamicLdsBytes() + " of them added at launch" : "";
        row(
                "LDS",
                kernel.ldsBytes() + kernel.dynamicLdsBytes(),
                waves(occupancy, Limit.LDS),
                "bytes a workgroup" + added);
        String growth = kernel.usesDynamicStack() ? ", and more at run time" : "";
        row("Scratch", kernel.scratchBytes(), "", "bytes a work item" + growth);
        int spilled = kernel.spilledVgprs() + kernel.spilledSgprs();
        row(
                "Spills",
                spilled,
                "",
                spilled == 0
                        ? ""
                        : Verdict.count(kernel.spilledVgprs(), "VGPR") + " and "
                                + Verdict.count(kernel.spilledSgprs(), "SGPR"));
        row("Code", kernel.codeBytes(), "", "bytes in " + Verdict.count(function.instructions(), "instruction"));
        Verdict.of(function).forEach(sentence -> line("  " + sentence));
        line("");
    }

    private static String waves(Occupancy occupancy, Limit limit) {
        return Verdict.count(occupancy.allowedBy(limit), "wave");
    }

    private String peak(FunctionReport function, RegisterKind kind) {
        CodeLine peak = function.peak(kind);
        return peak.live(kind) == 0 ? "" : "at most " + peak.live(kind) + " live" + place(peak.provenance());
    }

    private String place(Provenance provenance) {
        String inIr = provenance.irLine() == 0 || report.isBitcode() ? "" : ", at IR line " + provenance.irLine();
        return provenance.ownLine().map(line -> ", at " + line).orElse(inIr);
    }

    private void row(String resource, Object used, String allowed, String remark) {
        line("  %-8s %6s  %8s  %s"
                .formatted(resource, used.toString(), allowed, remark)
                .stripTrailing());
    }

    private void line(String text) {
        out.append(Printable.line(text)).append('\n');
    }
}
