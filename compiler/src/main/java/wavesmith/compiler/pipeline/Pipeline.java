package wavesmith.compiler.pipeline;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.abi.ConventionLowering;
import wavesmith.compiler.abi.InputNeeds;
import wavesmith.compiler.code.FinishedFunction;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Program;
import wavesmith.compiler.ir.Refusal;
import wavesmith.compiler.link.LinkedProgram;
import wavesmith.compiler.link.Linker;
import wavesmith.compiler.read.TextReader;
import wavesmith.compiler.schedule.Scheduler;
import wavesmith.compiler.text.IrPrinter;
import wavesmith.isa.Target;

/** Runs the passes, from the text of a module to a linked program. */
public final class Pipeline {
    private static final String READ = "read";

    private static final List<Pass<Program>> PROGRAM_PASSES = List.of(new Pass<>("inputs", InputNeeds::run));

    /** Each function goes through all of these before the next starts, while it is in the cache. */
    private static final List<Pass<Function>> FUNCTION_PASSES =
            List.of(new Pass<>("convention", ConventionLowering::run), new Pass<>("schedule", Scheduler::run));

    private record Pass<T>(String name, Consumer<T> action) {}

    private final boolean verifies;
    private final @Nullable String printedPass;
    private final Consumer<String> printer;

    /** Sets up a pipeline that gives the printer the text after one pass, or after each for {@code all}. */
    public Pipeline(boolean verifies, @Nullable String printedPass, Consumer<String> printer) {
        this.verifies = verifies;
        this.printedPass = printedPass;
        this.printer = printer;
    }

    /** The names that can be printed after, in their order. */
    public static List<String> passNames() {
        List<String> names = new ArrayList<>(List.of(READ));
        PROGRAM_PASSES.forEach(pass -> names.add(pass.name));
        FUNCTION_PASSES.forEach(pass -> names.add(pass.name));
        return names.stream().distinct().toList();
    }

    public LinkedProgram compile(byte[] text, Target target) {
        Program program = TextReader.read(text, target);
        observe(READ, program);
        for (Pass<Program> pass : PROGRAM_PASSES) {
            pass.action.accept(program);
            observe(pass.name, program);
        }
        List<FinishedFunction> finished = new ArrayList<>();
        for (Function function : program.functions()) {
            if (function.isDefined()) {
                finished.add(compile(function));
            }
        }
        return Linker.link(program, finished);
    }

    private FinishedFunction compile(Function function) {
        for (Pass<Function> pass : FUNCTION_PASSES) {
            pass.action.accept(function);
            observe(pass.name, function);
        }
        throw new Refusal(function.location(), "no pass emits code for " + function + " yet");
    }

    private void observe(String pass, Program program) {
        if (prints(pass)) {
            printer.accept("; after " + pass + "\n" + IrPrinter.print(program));
        }
        for (Function function : program.functions()) {
            if (function.isDefined()) {
                verify(pass, function);
            }
        }
    }

    private void observe(String pass, Function function) {
        if (prints(pass)) {
            printer.accept("; after " + pass + "\n" + IrPrinter.print(function));
        }
        verify(pass, function);
    }

    private boolean prints(String pass) {
        return pass.equals(printedPass) || "all".equals(printedPass);
    }

    private void verify(String pass, Function function) {
        if (verifies) {
            throw new Refusal(function.location(), "there is no verifier to run after " + pass + " yet");
        }
    }
}
