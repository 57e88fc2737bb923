package wavesmith.compiler.abi;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import wavesmith.compiler.analysis.CallGraph;
import wavesmith.compiler.ir.Bank;
import wavesmith.compiler.ir.Builder;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Input;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Program;
import wavesmith.compiler.ir.Signature;
import wavesmith.compiler.ir.Symbol;

/**
 * Finds the {@link Input}s that each function needs, for itself and for all that it calls. The code decides this rather
 * than the amdgpu-no-* attributes, which some producers set wrongly; the attributes speak only for other objects' code.
 */
public final class InputNeeds {
    private final CallGraph calls;

    private InputNeeds(Program program) {
        calls = new CallGraph(program);
    }

    /** Replaces a kernel's inputs that follow from others, early enough for the combiner to profit. */
    public static void derive(Function function) {
        if (!function.isKernel()) {
            return;
        }
        Builder builder = new Builder(function);
        for (Node node : function.find(Op.INPUT)) {
            Input input = node.detail(Input.class);
            if (input == Input.IMPLICIT_ARGUMENT_POINTER) {
                function.resources().inputs().add(input);
                builder.before(node);
                Node offset = builder.i64(new KernelArguments(function).hiddenOffset());
                node.replaceWith(builder.op(Op.ADD64, builder.input(Input.KERNARG_POINTER), offset));
            } else if (input.isWorkitemId() && function.attributes().maxWorkitemId(input.dimension()) == 0) {
                node.replaceWith(builder.i32(0));
            }
        }
    }

    public static void run(Program program) {
        InputNeeds analysis = new InputNeeds(program);
        for (Function function : program.definitions()) {
            analysis.scan(function);
        }
        boolean isOpen = program.isRelocatable();
        for (Function function : program.functions()) {
            if (!function.isKernel() && function.intrinsic().isEmpty()) {
                analysis.allowForOtherObjects(function, program.isRelocatable());
                analysis.widenIndirectCallee(function);
                isOpen |= !function.isDefined();
            }
            if (analysis.calls.isAddressTaken(function)) {
                function.resources().setAddressTaken();
            }
        }
        if (program.isRelocatable()) {
            analysis.markCalledFromOutside(program);
        }
        analysis.passToCallers(program);
        for (Function function : program.functions()) {
            Set<Input> inputs = function.resources().inputs();
            if (function.isKernel() && inputs.contains(Input.IMPLICIT_ARGUMENT_POINTER)) {
                inputs.add(Input.KERNARG_POINTER);
            }
            // A kernel needs the stack's resource only for the sake of other objects' code.
            if (isOpen && (!function.isKernel() || inputs.contains(Input.STACK_RESOURCE))) {
                function.resources().setCrossesObjects();
            }
        }
    }

    private void passToCallers(Program program) {
        Map<Input, List<Function>> users = new EnumMap<>(Input.class);
        for (Function function : program.functions()) {
            for (Input input : function.resources().inputs()) {
                users.computeIfAbsent(input, _ -> new ArrayList<>()).add(function);
            }
        }
        users.forEach((input, functions) -> calls.withCallers(functions)
                .forEach(caller -> caller.resources().inputs().add(input)));
    }

    private void markCalledFromOutside(Program program) {
        List<Function> entries = program.definitions();
        entries.removeIf(function -> function.isKernel()
                || (function.linkage().isLocal() && !function.isRetained() && !calls.isAddressTaken(function)));
        for (Function function : calls.withCallees(entries)) {
            if (function.isDefined()) {
                function.resources().setCalledFromOutside();
            }
        }
    }

    private void scan(Function function) {
        Set<Input> needed = function.resources().inputs();
        for (Node input : function.find(Op.INPUT)) {
            needed.add(input.detail(Input.class));
        }
        if (!function.find(Op.CALL).isEmpty()) {
            function.frame().setHasCalls();
        }
        if (calls.callsPointer(function)) {
            needed.addAll(Convention.passedInputs());
        }
        if (!function.find(Op.ALLOCA).isEmpty()) {
            function.frame().setDynamic();
        }
    }

    /**
     * A linker keeps any one copy of a weak or link-once function, and another compiler's copy has other needs. No
     * other object can count on a link-once function, though, so one that is only called stays this object's own.
     */
    private void allowForOtherObjects(Function function, boolean isRelocatable) {
        boolean isOnlyCalled = !function.isRetained() && !calls.isAddressTaken(function);
        if (isRelocatable && function.linkage() == Symbol.Linkage.LINK_ONCE && isOnlyCalled) {
            function.setLinkage(Symbol.Linkage.INTERNAL);
            function.setVisibility(Symbol.Visibility.DEFAULT);
        }
        boolean isLocal = function.linkage().isLocal();
        if (!function.isDefined() || (isRelocatable && !isLocal && function.linkage() != Symbol.Linkage.EXTERNAL)) {
            function.resources().setForeign();
            function.resources().inputs().addAll(Convention.declaredInputs(function));
        } else if (isRelocatable && !isLocal && Convention.waivesScratchBase(function)) {
            function.resources().inputs().add(Input.STACK_RESOURCE);
        }
    }

    /**
     * Scalar arguments that s[0:3] do not hold take the registers of inputs that the callee does without. A call through
     * a pointer cannot know which those are, so a function with such arguments that it may reach expects every input.
     */
    private void widenIndirectCallee(Function function) {
        int scalars = 0;
        for (Signature.Piece piece : function.signature().pieces()) {
            scalars += piece.bank() == Bank.SCALAR ? 1 : 0;
        }
        if (scalars > (function.target().hasBufferStack() ? 0 : 4) && calls.isAddressTaken(function)) {
            function.resources().inputs().addAll(Convention.passedInputs());
        }
    }
}
