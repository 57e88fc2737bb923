package wavesmith.compiler.report;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.AllocationLog;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Program;
import wavesmith.compiler.object.code.FinishedFunction;
import wavesmith.compiler.object.link.LinkedKernel;
import wavesmith.compiler.object.link.LinkedProgram;
import wavesmith.compiler.pipeline.Observer;
import wavesmith.compiler.pipeline.Passes;
import wavesmith.compiler.read.build.InputKinds;
import wavesmith.compiler.report.FunctionReport.PassText;
import wavesmith.compiler.text.IrPrinter;

/** Watches one compile, on one thread, and makes its {@link Report}. */
final class Recorder implements Observer {
    private final byte[] input;
    private final int dynamicLdsBytes;
    private final Map<Function, List<PassText>> passes = new HashMap<>();
    private final List<FunctionReport> functions = new ArrayList<>();
    private long roomForPasses;
    private IrListing ir = IrListing.ofText(new byte[0]);
    private String target = "";

    /** {@code roomForPasses} counts characters. */
    Recorder(byte[] input, int dynamicLdsBytes, long roomForPasses) {
        this.input = input;
        this.dynamicLdsBytes = dynamicLdsBytes;
        this.roomForPasses = roomForPasses;
    }

    Report report() {
        return new Report(target, ir.text(), InputKinds.isBitcode(input), functions);
    }

    @Override
    public void after(String pass, Program program) {
        if (pass.equals(Passes.LIBRARIES)) {
            target = program.target().name();
            ir = InputKinds.isBitcode(input) ? IrListing.ofBitcode(program) : IrListing.ofText(input);
        }
        Observer.super.after(pass, program);
    }

    @Override
    public void after(String pass, Function function) {
        if (function.frame().allocationLog() == null) {
            function.frame().setAllocationLog(new AllocationLog());
        }
        keep(pass, function, roomForPasses > 0 ? IrPrinter.print(function) : null);
    }

    /** A text that a pass left as it was takes no room. */
    private void keep(String pass, Function function, @Nullable String text) {
        List<PassText> texts = passes.computeIfAbsent(function, _ -> new ArrayList<>());
        String previous = texts.isEmpty() ? null : texts.getLast().text();
        boolean isNew = text != null && !text.equals(previous);
        roomForPasses -= text != null && isNew ? text.length() : 0;
        texts.add(new PassText(pass, text == null || isNew ? text : previous));
    }

    @Override
    public void linked(LinkedProgram program) {
        Map<String, LinkedKernel> kernels = new HashMap<>();
        program.kernels().forEach(kernel -> kernels.put(kernel.name(), kernel));
        for (LinkedProgram.Code code : program.code()) {
            Function function = code.function();
            FinishedFunction body = code.body();
            LinkedKernel kernel = kernels.get(function.name());
            KernelFigures figures =
                    kernel == null ? null : KernelFigures.of(function, kernel, body.code().length, dynamicLdsBytes);
            functions.add(
                    new FunctionReporter(function, ir).report(body, figures, passes.getOrDefault(function, List.of())));
        }
        functions.sort(Comparator.comparing(function -> function.kernel() == null));
    }
}
