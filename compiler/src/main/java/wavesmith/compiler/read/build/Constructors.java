package wavesmith.compiler.read.build;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import wavesmith.compiler.ir.AddressSpace;
import wavesmith.compiler.ir.Attributes;
import wavesmith.compiler.ir.Builder;
import wavesmith.compiler.ir.Detail;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Parameter;
import wavesmith.compiler.ir.Program;
import wavesmith.compiler.ir.Refusal;
import wavesmith.compiler.ir.Symbol;
import wavesmith.compiler.ir.Type;
import wavesmith.compiler.layout.InitArrays;
import wavesmith.isa.object.ObjectUnit;
import wavesmith.isa.object.ObjectUnit.Section;

/**
 * Turns the lists of constructors and destructors of globals into the two kernels that a runtime launches with one work
 * item, after it loads a code object and before it unloads it.
 */
final class Constructors {
    private static final String CONSTRUCTORS = "llvm.global_ctors";
    private static final String DESTRUCTORS = "llvm.global_dtors";

    private static final String KERNEL = "amdgcn.device.";

    private static final Detail.CallSite SITE = new Detail.CallSite(List.of(), Parameter.of(Type.VOID), 0);

    private record Entry(long priority, Function function) {}

    private Constructors() {}

    static boolean isList(String name) {
        return name.equals(CONSTRUCTORS) || name.equals(DESTRUCTORS);
    }

    static void addKernel(Program program, Symbol list, List<Constant> members) {
        List<Entry> entries = new ArrayList<>();
        for (Constant member : members) {
            if (!(member instanceof Constant.Zero)) {
                entries.add(entry(program, list, member));
            }
        }
        entries.sort(Comparator.comparingLong(Entry::priority));
        boolean constructs = list.name().equals(CONSTRUCTORS);
        String kind = constructs ? "init" : "fini";
        if (hasKernel(program, KERNEL + kind)) {
            addArray(program, constructs ? Section.INIT_ARRAY : Section.FINI_ARRAY, entries);
            return;
        }
        Function kernel = kernel(program, kind, list.location());
        Builder builder = new Builder(kernel);
        builder.atEnd(kernel.newBlock());
        builder.setLocation(list.location());

        for (Entry entry : constructs ? entries : entries.reversed()) {
            builder.withDetail(
                            Op.CALL, Type.VOID, SITE, kernel.global(Type.pointer(AddressSpace.FLAT), entry.function, 0))
                    .setImmediate(entry.priority);
        }
        builder.add(Op.RETURN, Type.VOID, 0);
    }

    private static boolean hasKernel(Program program, String name) {
        for (Function function : program.functions()) {
            if (function.name().equals(name)) {
                if (!function.isKernel()) {
                    throw new Refusal(
                            function.location(), function + " has the name of a kernel that the compiler adds");
                }
                return true;
            }
        }
        return false;
    }

    /** A module that has been through LLVM's lowering has the kernel already, which walks over an array of the functions. */
    private static void addArray(Program program, Section section, List<Entry> entries) {
        Map<Integer, List<Symbol>> byPriority = new TreeMap<>();
        for (Entry entry : entries) {
            byPriority
                    .computeIfAbsent(Math.clamp(entry.priority, 0, ObjectUnit.LAST_PRIORITY), _ -> new ArrayList<>())
                    .add(entry.function);
        }
        byPriority.forEach((priority, functions) -> InitArrays.addPart(program, section, priority, functions));
    }

    private static Entry entry(Program program, Symbol list, Constant member) {
        if (member instanceof Constant.Members(Type _, List<Constant> fields)
                && fields.size() >= 2
                && fields.get(0) instanceof Constant.Bits(Type _, long priority)) {
            Constant callee = fields.get(1);
            Constant.Address address = ModuleBuilder.withoutCasts(callee);
            if (address != null
                    && address.symbol() instanceof Function function
                    && !function.isKernel()
                    && function.parameters().isEmpty()) {
                return new Entry(priority, function);
            } else if (address == null
                    && (callee instanceof Constant.Expression || callee instanceof Constant.Bits)
                    && callee.type().equals(Type.pointer(AddressSpace.FLAT))) {
                return new Entry(priority, callerOf(program, callee, list));
            }
        }
        throw new Refusal(
                list.location(), "each entry of " + list + " must be a priority and a function without parameters");
    }

    /** An array holds symbols, so a computed address gets a function that calls it. */
    private static Function callerOf(Program program, Constant callee, Symbol list) {
        Function caller = new Function("amdgcn.entry." + program.functions().size(), list.location(), program.target());
        caller.declare(false, List.of(), Parameter.of(Type.VOID), false);
        caller.setLinkage(Symbol.Linkage.INTERNAL);
        Builder builder = new Builder(caller);
        builder.atEnd(caller.newBlock());
        builder.setLocation(list.location());
        builder.withDetail(Op.CALL, Type.VOID, SITE, new ConstantNodes(caller).of(callee, list.location()));
        builder.add(Op.RETURN, Type.VOID, 0);
        program.functions().add(caller);
        return caller;
    }

    private static Function kernel(Program program, String kind, int location) {
        Function kernel = new Function(KERNEL + kind, location, program.target());
        kernel.declare(true, List.of(), Parameter.of(Type.VOID), false);
        kernel.setLinkage(Symbol.Linkage.WEAK);
        kernel.setAttributes(new Attributes(
                Map.of("device-" + kind, ""), Map.of(), Attributes.FloatMode.DEFAULT, 1, List.of(), 0, 0));
        program.functions().add(kernel);
        return kernel;
    }
}
