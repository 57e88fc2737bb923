package wavesmith.compiler.pipeline;

import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Predicate;
import wavesmith.compiler.ir.Bank;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Function.Stage;
import wavesmith.compiler.ir.Program;
import wavesmith.compiler.object.code.CodeFunction;
import wavesmith.compiler.object.code.FinishedFunction;
import wavesmith.compiler.object.link.LinkedProgram;
import wavesmith.isa.Target;

/** A row of the table of {@link Passes}. */
public sealed interface Pass {
    String name();

    /** The stage that every function must be at. */
    Stage needs();

    /** The stage that it leaves them at. */
    default Stage gives() {
        return needs();
    }

    /** Sees all functions at once. */
    record OnProgram(String name, Stage needs, BiConsumer<Program, Options> action) implements Pass {}

    /**
     * Changes one function, beside other threads that change others.
     *
     * @param allocates the banks whose values get their registers in this pass
     */
    record OnFunction(String name, Stage needs, Stage gives, Set<Bank> allocates, Consumer<Function> action)
            implements Pass {
        OnFunction giving(Stage stage) {
            return new OnFunction(name, needs, stage, allocates, action);
        }

        OnFunction allocating(Bank... banks) {
            return new OnFunction(name, needs, gives, Set.of(banks), action);
        }
    }

    /** Writes a function's nodes out as physical instructions. */
    record Emit(String name, java.util.function.Function<Function, CodeFunction> action) implements Pass {
        @Override
        public Stage needs() {
            return Stage.ALLOCATED;
        }

        @Override
        public Stage gives() {
            return Stage.EMITTED;
        }
    }

    /** Changes the physical instructions of one function, on the targets that it applies to. */
    record OnCode(String name, Predicate<Target> applies, Consumer<CodeFunction> action) implements Pass {
        @Override
        public Stage needs() {
            return Stage.EMITTED;
        }
    }

    /** Turns the instructions of one function into bytes. */
    record Encode(String name, java.util.function.Function<CodeFunction, FinishedFunction> action) implements Pass {
        @Override
        public Stage needs() {
            return Stage.EMITTED;
        }

        @Override
        public Stage gives() {
            return Stage.ENCODED;
        }
    }

    /** Joins the bytes of all functions. */
    record Link(String name, BiFunction<Program, List<FinishedFunction>, LinkedProgram> action) implements Pass {
        @Override
        public Stage needs() {
            return Stage.ENCODED;
        }
    }
}
