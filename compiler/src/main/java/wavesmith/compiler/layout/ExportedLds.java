package wavesmith.compiler.layout;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import wavesmith.compiler.analysis.CallGraph;
import wavesmith.compiler.ir.AddressSpace;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Builder;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Input;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Parameter;
import wavesmith.compiler.ir.Predicate;
import wavesmith.compiler.ir.Program;
import wavesmith.compiler.ir.Symbol;
import wavesmith.compiler.ir.Type;
import wavesmith.compiler.ir.Variable;

/**
 * Keeps the kernels of other objects from running a function that needs LDS, for which they have no room. A call by name
 * fails to link. A call through a pointer traps, unless the kernel's LDS id shows it to be one of this object's.
 */
final class ExportedLds {
    private final Program program;
    private final Set<String> names = new HashSet<>();
    private final List<Function> kernels = new ArrayList<>();

    private ExportedLds(Program program) {
        this.program = program;
        for (Function function : program.functions()) {
            names.add(function.name());
            if (function.isKernel()) {
                kernels.add(function);
            }
        }
        program.variables().forEach(variable -> names.add(variable.name()));
    }

    /** The users are the callable functions that name a variable whose address only this object's kernels know. */
    static void protect(Program program, CallGraph calls, List<Function> users) {
        ExportedLds pass = new ExportedLds(program);
        int id = pass.kernels.stream().map(Function::name).toList().hashCode() | Integer.MIN_VALUE;
        // Kernels that have ids already are those of a whole program, which link-time optimization has numbered.
        boolean isNumbered = pass.kernels.stream().anyMatch(kernel -> LdsSettings.kernelId(kernel) != null);
        for (Function function : calls.withCallers(users)) {
            if (function.isKernel()) {
                continue;
            }
            if (calls.escapes(function) && !isNumbered) {
                trapUnlessKernelIs(function, id);
                pass.kernels.forEach(kernel -> kernel.resources().setLdsKernelId(id));
            }
            if (function.linkage() == Symbol.Linkage.EXTERNAL) {
                pass.withhold(function);
            } else if (function.linkage() == Symbol.Linkage.LINK_ONCE) {
                // Every object that uses it has a copy, and must keep the one that fits its own kernels.
                makeLocal(function);
            }
        }
    }

    /** An undefined symbol that is hidden in one object is so in all, and then no linker leaves it to the loader. */
    private void withhold(Function function) {
        Variable undefined = new Variable(function.name(), function.location(), Type.I8, AddressSpace.GLOBAL);
        undefined.setVisibility(Symbol.Visibility.HIDDEN);
        undefined.retain();
        program.variables().add(undefined);
        do {
            function.rename(function.name() + ".uses_lds");
        } while (!names.add(function.name()));
        makeLocal(function);
    }

    private static void makeLocal(Function function) {
        function.setLinkage(Symbol.Linkage.INTERNAL);
        function.setVisibility(Symbol.Visibility.DEFAULT);
    }

    private static void trapUnlessKernelIs(Function function, int id) {
        Block entry = function.entry();
        Block rest = entry.splitBefore(entry.afterPhis());
        Block stranger = function.newBlock();
        Builder builder = new Builder(function);
        builder.atEnd(entry);
        Node isOwn = builder.compare(Op.ICMP, Predicate.EQ, builder.input(Input.LDS_KERNEL_ID), builder.i32(id));
        builder.branch(isOwn, rest, stranger);

        Function trap = new Function("llvm.trap", function.location(), function.target());
        trap.declare(false, List.of(), Parameter.of(Type.VOID), false);
        builder.atEnd(stranger);
        builder.withDetail(Op.INTRINSIC, Type.VOID, trap);
        builder.add(Op.UNREACHABLE, Type.VOID, 0);
    }
}
