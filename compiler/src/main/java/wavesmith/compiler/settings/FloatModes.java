package wavesmith.compiler.settings;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import wavesmith.compiler.ir.AddressSpace;
import wavesmith.compiler.ir.Attributes;
import wavesmith.compiler.ir.Attributes.FloatMode;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Builder;
import wavesmith.compiler.ir.Detail;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Parameter;
import wavesmith.compiler.ir.Program;
import wavesmith.compiler.ir.Refusal;
import wavesmith.compiler.ir.Symbol;
import wavesmith.compiler.ir.Type;
import wavesmith.compiler.ir.Variable;
import wavesmith.isa.object.KernelDescriptor.Field;

/**
 * Lets each function run under the float mode that it was written for. Only a kernel's start sets the mode register, so a
 * call from a function with another mode goes through a thunk that switches it. A thunk holds no arithmetic, which could
 * be moved across the switch, and neither it nor its callee is ever inlined.
 */
public final class FloatModes {
    /** The attribute of a function of a relocatable object that computes with floats, itself or through others. */
    public static final String SENSITIVE = "wavesmith-needs-float-mode";

    /** How s_getreg and s_setreg name the mode register from bit 4 on, where {@link FloatMode#bits} lie. */
    private static final int MODE_FIELD = 1 | 4 << 6;

    private static final int WIDTH_SHIFT = 11;

    private final Program program;
    private final List<Function> functions;
    private final int width;
    private final Set<Function> sensitive = new HashSet<>();
    private final Map<Function, Function> thunks = new HashMap<>();

    /** One function for each mode under which a pointer may be called. */
    private final Map<Integer, Function> indirectCallers = new HashMap<>();

    private FloatModes(Program program, List<Function> functions) {
        this.program = program;
        this.functions = functions;
        this.width = Field.IEEE_MODE.existsOn(program.target()) ? 6 : 4;
    }

    public static void run(Program program) {
        List<Function> functions = program.definitions();
        for (Function function : functions) {
            if (key(function) != key(functions.getFirst())) {
                new FloatModes(program, functions).separate();
                break;
            }
        }
        if (program.isRelocatable() && functions.stream().anyMatch(FloatModes::isExported)) {
            new FloatModes(program, program.definitions()).markSensitive();
        }
    }

    private static boolean isExported(Function function) {
        return !function.isKernel() && !function.linkage().isLocal();
    }

    /** No thunk stands before another object's call, so the linker has to compare the modes where they matter. */
    private void markSensitive() {
        findSensitive();
        for (Function function : functions) {
            if (isExported(function) && sensitive.contains(function)) {
                Map<String, String> all =
                        new LinkedHashMap<>(function.attributes().all());
                all.put(SENSITIVE, "");
                function.setAttributes(function.attributes().with(all, modeOf(function)));
            }
        }
    }

    private static FloatMode modeOf(Function function) {
        return function.attributes().floatMode();
    }

    private static int key(Function function) {
        return modeOf(function).bits() | modeOf(function).open() << 8;
    }

    private void separate() {
        inheritFromKernels();
        findSensitive();
        for (Function caller : functions) {
            for (Node call : caller.find(Op.CALL)) {
                if (call.arg(0).is(Op.GLOBAL)
                        && call.arg(0).detail() instanceof Function callee
                        && differs(caller, callee)) {
                    call.setArg(0, caller.global(call.arg(0).type(), thunk(callee), 0));
                }
            }
        }
        if (!indirectCallers.isEmpty()) {
            redirectPointers();
        }
    }

    /** The IEEE and clamp bits only choose among instructions, so a function that names neither follows the kernels. */
    private void inheritFromKernels() {
        List<FloatMode> kernels = functions.stream()
                .filter(Function::isKernel)
                .map(FloatModes::modeOf)
                .toList();
        boolean ieee = kernels.isEmpty() || kernels.stream().anyMatch(FloatMode::ieee);
        boolean clamps = kernels.isEmpty() || kernels.stream().anyMatch(FloatMode::dx10Clamp);
        for (Function function : functions) {
            Attributes own = function.attributes();
            FloatMode mode = own.floatMode();
            if (function.linkage().isLocal() || !program.isRelocatable()) {
                function.setAttributes(own.with(
                        own.all(),
                        new FloatMode(
                                mode.denormals32(),
                                mode.denormals16And64(),
                                own.has("amdgpu-ieee") ? mode.ieee() : ieee,
                                own.has("amdgpu-dx10-clamp") ? mode.dx10Clamp() : clamps,
                                mode.open())));
            }
        }
    }

    /** Finds the functions that compute with floats, themselves or through others. */
    private void findSensitive() {
        Map<Function, List<Function>> callers = new HashMap<>();
        Deque<Function> found = new ArrayDeque<>();
        for (Function function : functions) {
            boolean depends = dependsOnMode(function);
            for (Node call : function.find(Op.CALL)) {
                if (call.arg(0).is(Op.GLOBAL)
                        && call.arg(0).detail() instanceof Function callee
                        && callee.isDefined()) {
                    callers.computeIfAbsent(callee, _ -> new ArrayList<>()).add(function);
                } else {
                    depends = true;
                    if (!call.arg(0).is(Op.GLOBAL)) {
                        indirectCallers.putIfAbsent(key(function), function);
                    }
                }
            }
            if (depends) {
                found.add(function);
            }
        }
        while (!found.isEmpty()) {
            Function function = found.poll();
            if (sensitive.add(function)) {
                found.addAll(callers.getOrDefault(function, List.of()));
            }
        }
    }

    private static boolean dependsOnMode(Function function) {
        for (Block block : function.blocks()) {
            for (Node node = block.first(); node != null; node = node.next()) {
                if (dependsOnMode(node)) {
                    return true;
                }
            }
        }
        return false;
    }

    private static boolean dependsOnMode(Node node) {
        return switch (node.op()) {
            case FADD, FSUB, FMUL, FDIV, FREM, FCMP, FPTRUNC, FPEXT, FPTOUI, FPTOSI, UITOFP, SITOFP -> true;
            case INLINE_ASM -> true;
            case ATOMIC -> node.type().scalar().isFloatingPoint();
            case INTRINSIC ->
                !onlyMovesData(node.intrinsic())
                        && (node.intrinsic().startsWith("get.fp")
                                || node.intrinsic().equals("amdgcn.s.getreg")
                                || node.type().scalar().isFloatingPoint()
                                || Arrays.stream(node.args())
                                        .anyMatch(argument ->
                                                argument.type().scalar().isFloatingPoint()));
            default -> false;
        };
    }

    private static boolean onlyMovesData(String intrinsic) {
        return intrinsic.startsWith("amdgcn.image.") || intrinsic.contains(".load") || intrinsic.contains(".store");
    }

    /** The bits that a function needs to be as it says. */
    private int stated(Function function) {
        return ((1 << width) - 1) & ~modeOf(function).open();
    }

    private boolean differs(Function caller, Function callee) {
        int unsure = (modeOf(caller).bits() ^ modeOf(callee).bits())
                | (caller.isKernel() ? 0 : modeOf(caller).open());
        return !callee.isKernel() && sensitive.contains(callee) && (unsure & stated(callee)) != 0;
    }

    /** Where some indirect call would reach a function under another mode, its thunk's address stands for its own. */
    private void redirectPointers() {
        for (Function function : functions) {
            for (Block block : function.blocks()) {
                for (Node node = block.first(); node != null; node = node.next()) {
                    for (int i = node.is(Op.CALL) ? 1 : 0; i < node.argCount(); i++) {
                        redirect(node.arg(i));
                    }
                }
            }
        }
        for (Variable variable : program.variables()) {
            variable.references()
                    .replaceAll(reference -> new Variable.Reference(
                            reference.offset(),
                            reference.bytes(),
                            pointee(reference.symbol()),
                            reference.addend(),
                            reference.base()));
        }
    }

    private void redirect(Node value) {
        if (value.is(Op.GLOBAL)) {
            value.setDetail(pointee(value.detail(Symbol.class)));
        } else if (value.is(Op.AGGREGATE)) {
            Arrays.stream(value.args()).forEach(this::redirect);
        }
    }

    private Symbol pointee(Symbol symbol) {
        return symbol instanceof Function callee
                        && indirectCallers.values().stream().anyMatch(caller -> differs(caller, callee))
                ? thunk(callee)
                : symbol;
    }

    private Function thunk(Function callee) {
        return thunks.computeIfAbsent(callee, this::makeThunk);
    }

    private Function makeThunk(Function callee) {
        if (callee.isVariadic()) {
            throw new Refusal(
                    callee.location(),
                    "the variadic function " + callee + " is called from one with another floating-point mode",
                    "give both the same attributes for denormals, \"amdgpu-ieee\" and \"amdgpu-dx10-clamp\"");
        }
        Map<String, String> all = new LinkedHashMap<>(callee.attributes().all());
        all.remove("alwaysinline");
        all.put("noinline", "");
        callee.setAttributes(callee.attributes().with(all, modeOf(callee)));
        Function thunk = new Function(callee.name() + ".float_mode", callee.location(), callee.target());
        thunk.declare(false, callee.parameters(), callee.result(), false);
        thunk.setLinkage(Symbol.Linkage.INTERNAL);
        thunk.setAttributes(callee.attributes());
        Builder builder = new Builder(thunk);
        builder.atEnd(thunk.newBlock());
        buildBody(builder, callee);
        program.functions().add(thunk);
        return thunk;
    }

    private void buildBody(Builder builder, Function callee) {
        List<Parameter> parameters = callee.parameters();
        Node[] operands = new Node[parameters.size() + 1];
        operands[0] = builder.function().global(Type.pointer(AddressSpace.FLAT), callee, 0);
        for (int i = 0; i < parameters.size(); i++) {
            operands[i + 1] = builder.add(Op.PARAM, parameters.get(i).type(), i);
        }
        Node field = builder.i32(MODE_FIELD | (width - 1) << WIDTH_SHIFT);
        Node saved = effect(builder, "llvm.amdgcn.s.getreg", Type.I32, field);
        Node kept = builder.add(Op.AND, Type.I32, 0, saved, builder.i32(~stated(callee)));
        Node wanted =
                builder.add(Op.OR, Type.I32, 0, kept, builder.i32(modeOf(callee).bits() & stated(callee)));
        effect(builder, "llvm.amdgcn.s.setreg", Type.VOID, field, wanted);
        Detail.CallSite site = new Detail.CallSite(parameters, callee.result(), parameters.size());
        Node result = builder.withDetail(Op.CALL, callee.result().type(), site, operands);
        effect(builder, "llvm.amdgcn.s.setreg", Type.VOID, field, saved);
        builder.add(Op.RETURN, Type.VOID, 0, result.type().isVoid() ? new Node[0] : new Node[] {result});
    }

    private static Node effect(Builder builder, String intrinsic, Type type, Node... arguments) {
        Node node = builder.withDetail(
                Op.INTRINSIC, type, new Function(intrinsic, builder.location(), builder.target()), arguments);
        node.addFlags(Flags.EFFECTS);
        return node;
    }
}
