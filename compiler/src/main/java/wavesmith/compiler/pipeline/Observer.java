package wavesmith.compiler.pipeline;

import java.util.Set;
import java.util.function.Consumer;
import java.util.function.ObjLongConsumer;
import wavesmith.compiler.ir.Bank;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Program;
import wavesmith.compiler.machine.regalloc.check.AllocationCheck;
import wavesmith.compiler.object.code.CodeFunction;
import wavesmith.compiler.object.code.Listing;
import wavesmith.compiler.object.link.LinkedProgram;
import wavesmith.compiler.text.IrPrinter;
import wavesmith.compiler.verify.Verifier;
import wavesmith.isa.object.SymbolNames;

/**
 * Watches the passes of a compile, on the threads that run them. It is a timer that also sees the code, which is how the
 * report hands one to the compiler without the public API naming it.
 */
public interface Observer extends ObjLongConsumer<String> {
    /** Gives what is to be done once the pass, and every observer's {@link #after}, has run. */
    default Runnable before(Pass pass, Function function) {
        return () -> {};
    }

    default void after(String pass, Function function) {}

    default void after(String pass, Program program) {
        program.definitions().forEach(function -> after(pass, function));
    }

    default void after(String pass, CodeFunction code) {}

    default void linked(LinkedProgram program) {}

    /** Takes the time of one run of a pass. */
    @Override
    default void accept(String pass, long nanoseconds) {}

    /** Checks the code after each pass, and each register allocation against the code before it. */
    static Observer verifier() {
        return new Observer() {
            @Override
            public Runnable before(Pass pass, Function function) {
                Set<Bank> banks = pass instanceof Pass.OnFunction step ? step.allocates() : Set.of();
                if (!function.frame().hasWholeWaveCode() && banks.contains(Bank.WHOLE_WAVE)) {
                    return () -> {};
                }
                return banks.isEmpty() ? () -> {} : new AllocationCheck(function, banks)::check;
            }

            @Override
            public void after(String pass, Function function) {
                Verifier.verify(function, pass);
            }
        };
    }

    /** Prints the code after one pass, or after each for {@code all}. */
    static Observer printer(String chosen, Consumer<String> output) {
        return new Observer() {
            @Override
            public void after(String pass, Function function) {
                if (isChosen(pass)) {
                    output.accept("; after " + pass + "\n" + IrPrinter.print(function));
                }
            }

            @Override
            public void after(String pass, Program program) {
                if (isChosen(pass)) {
                    output.accept("; after " + pass + "\n" + IrPrinter.print(program));
                }
            }

            @Override
            public void after(String pass, CodeFunction code) {
                if (isChosen(pass)) {
                    output.accept("; after " + pass + "\n" + SymbolNames.quote(code.name()) + ":\n" + Listing.of(code));
                }
            }

            private boolean isChosen(String pass) {
                return chosen.equals(pass) || chosen.equals("all");
            }
        };
    }

    static Observer timer(ObjLongConsumer<String> output) {
        return output instanceof Observer observer
                ? observer
                : new Observer() {
                    @Override
                    public void accept(String step, long nanoseconds) {
                        output.accept(step, nanoseconds);
                    }
                };
    }
}
