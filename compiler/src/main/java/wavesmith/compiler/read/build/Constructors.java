package wavesmith.compiler.read.build;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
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

/**
 * Turns the lists of constructors and destructors of globals into the two kernels that a runtime launches with one work
 * item, after it loads a code object and before it unloads it.
 */
final class Constructors {
    private static final String CONSTRUCTORS = "llvm.global_ctors";
    private static final String DESTRUCTORS = "llvm.global_dtors";

    private record Entry(long priority, Function function) {}

    private Constructors() {}

    static boolean isList(String name) {
        return name.equals(CONSTRUCTORS) || name.equals(DESTRUCTORS);
    }

    static void addKernel(Program program, Symbol list, List<Constant> members) {
        List<Entry> entries = new ArrayList<>();
        for (Constant member : members) {
            if (!(member instanceof Constant.Zero)) {
                entries.add(entry(list, member));
            }
        }
        entries.sort(Comparator.comparingLong(Entry::priority));
        boolean constructs = list.name().equals(CONSTRUCTORS);
        Function kernel = kernel(program, constructs ? "init" : "fini", list.location());
        Builder builder = new Builder(kernel);
        builder.atEnd(kernel.newBlock());
        builder.setLocation(list.location());
        Detail.CallSite site = new Detail.CallSite(List.of(), Parameter.of(Type.VOID), 0);
        for (Entry entry : constructs ? entries : entries.reversed()) {
            builder.withDetail(
                            Op.CALL, Type.VOID, site, kernel.global(Type.pointer(AddressSpace.FLAT), entry.function, 0))
                    .setImmediate(entry.priority);
        }
        builder.add(Op.RETURN, Type.VOID, 0);
    }

    private static Entry entry(Symbol list, Constant member) {
        if (member instanceof Constant.Members(Type _, List<Constant> fields)
                && fields.size() >= 2
                && fields.get(0) instanceof Constant.Bits(Type _, long priority)
                && ModuleBuilder.withoutCasts(fields.get(1))
                        instanceof Constant.Address(Type _, Function function, long _)
                && !function.isKernel()
                && function.parameters().isEmpty()) {
            return new Entry(priority, function);
        }
        throw new Refusal(
                list.location(), "each entry of " + list + " must be a priority and a function without parameters");
    }

    private static Function kernel(Program program, String kind, int location) {
        Function kernel = new Function("amdgcn.device." + kind, location, program.target());
        for (Function function : program.functions()) {
            if (function.name().equals(kernel.name())) {
                throw new Refusal(function.location(), function + " has the name of a kernel that the compiler adds");
            }
        }
        kernel.declare(true, List.of(), Parameter.of(Type.VOID), false);
        kernel.setLinkage(Symbol.Linkage.WEAK);
        kernel.setAttributes(new Attributes(
                Map.of("device-" + kind, ""), Map.of(), Attributes.FloatMode.DEFAULT, 1, List.of(), 0, 0));
        program.functions().add(kernel);
        return kernel;
    }
}
