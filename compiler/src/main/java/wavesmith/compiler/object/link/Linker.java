package wavesmith.compiler.object.link;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.AddressSpace;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.ModuleAssembly;
import wavesmith.compiler.ir.Program;
import wavesmith.compiler.ir.Refusal;
import wavesmith.compiler.ir.Symbol;
import wavesmith.compiler.ir.Variable;
import wavesmith.compiler.layout.InitArrays;
import wavesmith.compiler.object.code.FinishedFunction;
import wavesmith.compiler.object.code.Fixup;
import wavesmith.compiler.object.code.SymbolReference;
import wavesmith.compiler.object.link.LinkedProgram.Code;
import wavesmith.compiler.object.link.LinkedProgram.Data;
import wavesmith.isa.file.HeapShare;
import wavesmith.isa.object.ObjectUnit.Section;

/** Decides what goes into a program's code object and where, and refuses a program that cannot be loaded. */
public final class Linker {
    /** Code reaches data by 32-bit distances, and the file is one array. */
    private static final long MOST_INITIALIZED_BYTES = 1L << 30;

    private static final long MOST_ZEROED_BYTES = 1L << 40;
    private static final int LARGEST_ALIGNMENT = 1 << 21;

    private final Program program;
    private final Map<String, Symbol> symbols = new HashMap<>();
    private final Map<String, Symbol> externals = new LinkedHashMap<>();
    private final CallContracts contracts = new CallContracts();
    private final long heapLimit = HeapShare.bytes() / 2;
    private long initializedBytes;
    private long zeroedBytes;

    private Linker(Program program) {
        this.program = program;
        for (Function function : program.functions()) {
            symbols.put(function.name(), function);
        }
        for (Variable variable : program.variables()) {
            symbols.put(variable.name(), variable);
        }
    }

    /** Links the program, given the finished code of each function that it defines. */
    public static LinkedProgram link(Program program, List<FinishedFunction> finished) {
        return new Linker(program).link(finished);
    }

    private LinkedProgram link(List<FinishedFunction> finished) {
        ModuleAssembly.Contents assembly = program.assembly();
        if (assembly != null) {
            join(assembly);
        }
        List<Code> code = new ArrayList<>();
        List<LinkedKernel> kernels = new ArrayList<>();
        Demand[] demands = CallGraphDemands.of(finished);
        DynamicStackUse dynamic = new DynamicStackUse(program, finished, demands);
        for (int i = 0; i < demands.length; i++) {
            FinishedFunction body = finished.get(i);
            Function function = (Function) symbol(body.name());
            Code piece = new Code(function, PreloadHeader.of(function), body);
            code.add(piece);
            reserve(function, piece.size(), false);
            for (Fixup fixup : body.fixups()) {
                use(fixup, function);
            }
            if (function.isKernel()) {
                checkDescriptorName(function);
                Demand demand =
                        demands[i].callsUnknown() ? ForeignCallees.widen(program, function, demands[i]) : demands[i];
                kernels.add(new LinkedKernel(
                        function, dynamic.addTo(demand, function), piece.size(), program.codeObjectVersion()));
            } else if (program.isRelocatable() && !function.linkage().isLocal()) {
                contracts.offer(function, demands[i]);
            }
        }
        List<Data> data = new ArrayList<>();
        for (Variable variable : program.variables()) {
            if (variable.isDefined() && isLoaded(variable)) {
                data.add(place(variable));
            } else if (!variable.isDefined() && variable.isRetained() && program.isRelocatable()) {
                use(variable);
            }
        }
        for (Program.Alias alias : program.aliases()) {
            checkAlias(alias);
        }
        contracts.terms().keySet().removeIf(symbols::containsKey);
        return new LinkedProgram(program, code, kernels, data, List.copyOf(externals.values()), contracts.terms());
    }

    private void join(ModuleAssembly.Contents assembly) {
        List<String> names = new ArrayList<>();
        program.aliases().forEach(alias -> names.add(alias.name()));
        for (Symbol symbol : symbols.values()) {
            if (symbol.isDefined()) {
                names.add(symbol.name());
            }
            if (symbol instanceof Function function && function.isKernel()) {
                names.add(symbol.name() + ".kd");
            }
        }
        for (String name : names) {
            if (assembly.defines(name)) {
                throw new Refusal(assembly.location(), "module assembly defines '" + name + "', and so does the IR");
            }
        }
        assembly.used().forEach((name, symbol) -> {
            if (symbols.get(name) != symbol) {
                throw new Refusal(
                        assembly.location(), "module assembly names '" + name + "', which another module defines too");
            }
            if (symbol.isPreemptible()) {
                symbol.setVisibility(Symbol.Visibility.PROTECTED);
            }
        });
    }

    private boolean isInAssembly(Symbol symbol) {
        ModuleAssembly.Contents assembly = program.assembly();
        return assembly != null && assembly.defines(symbol.name());
    }

    private void checkDescriptorName(Function kernel) {
        Symbol rival = symbols.get(kernel.name() + ".kd");
        if (rival != null) {
            throw new Refusal(rival.location(), rival + " has the name of the descriptor of kernel " + kernel);
        }
    }

    private static void checkAlias(Program.Alias alias) {
        Symbol symbol = alias.symbol();
        if (!symbol.isDefined() || (symbol instanceof Variable variable && !isLoaded(variable))) {
            throw new Refusal(
                    symbol.location(), symbol + " has no place in the code object for the alias @" + alias.name());
        }
    }

    /** LDS has no contents before a launch, and names that start with "llvm." are notes to the compiler, but for its tables. */
    private static boolean isLoaded(Variable variable) {
        int space = variable.addressSpace();
        return space != AddressSpace.LDS
                && space != AddressSpace.REGION
                && (!variable.name().startsWith("llvm.") || variable.name().startsWith("llvm.amdgcn."));
    }

    private Data place(Variable variable) {
        for (Variable.Reference reference : variable.references()) {
            Symbol target = reference.symbol();
            if (reference.base() != null) {
                checkDifference(variable, target, reference.base());
            } else if (reference.bytes() != Long.BYTES || (target instanceof Variable other && !isLoaded(other))) {
                throw new Refusal(
                        variable.location(),
                        "the initial value of " + variable + " cannot hold this address of " + target,
                        "a loader fills in only whole 64-bit addresses of functions and of global memory");
            }
            use(target);
        }
        Section section = section(variable);
        reserve(variable, variable.type().size(), section == Section.ZEROED);
        return new Data(variable, section, sectionName(variable));
    }

    /** No loader subtracts, so a distance must be fixed: within one section, or from the section that holds it. */
    private void checkDifference(Variable holder, Symbol symbol, Symbol base) {
        Section from = sectionOrNull(base);
        Section to = sectionOrNull(symbol);
        boolean isReachable = to != null || (program.isRelocatable() && !symbol.isDefined());
        boolean isFixed = from == section(holder)
                ? sectionName(base).equals(sectionName(holder))
                : from == to && sectionName(base).equals(sectionName(symbol));
        if (from == null || !isReachable || !isFixed) {
            throw new Refusal(
                    holder.location(),
                    "the initial value of " + holder + " cannot hold the distance from " + base + " to " + symbol,
                    "both must be defined, and the first must lie in the same section as the second or as " + holder);
        }
        if (to != null && symbol.isPreemptible()) {
            symbol.setVisibility(Symbol.Visibility.PROTECTED);
        }
    }

    private @Nullable Section sectionOrNull(Symbol symbol) {
        if (symbol instanceof Variable variable) {
            return variable.isDefined() && isLoaded(variable) ? section(variable) : null;
        }
        return symbol.isDefined() ? Section.TEXT : null;
    }

    /** A linker gives bounds to a section whose name is an identifier of C, so another object may walk over its variables. */
    private String sectionName(Symbol symbol) {
        String name = symbol.section();
        boolean isKept = program.isRelocatable()
                && !name.isEmpty()
                && symbol instanceof Variable
                && symbol.isDefined()
                && name.matches("[A-Za-z_]\\w*");
        return isKept ? name : "";
    }

    private Section section(Variable variable) {
        Section array = InitArrays.sectionOf(variable);
        if (array != null) {
            return array;
        } else if (!sectionName(variable).isEmpty()) {
            return Section.DATA;
        }
        boolean relocated = !variable.references().isEmpty();
        if (variable.isConstant()) {
            return relocated ? Section.RELOCATED_READ_ONLY : Section.READ_ONLY;
        }
        return relocated || !isZero(variable.contents()) ? Section.DATA : Section.ZEROED;
    }

    private static boolean isZero(byte[] contents) {
        for (byte value : contents) {
            if (value != 0) {
                return false;
            }
        }
        return true;
    }

    private void reserve(Symbol symbol, long bytes, boolean zeroed) {
        if (symbol.alignment() > LARGEST_ALIGNMENT) {
            throw new Refusal(
                    symbol.location(),
                    symbol + " asks for an alignment of " + symbol.alignment() + " bytes; the most is "
                            + LARGEST_ALIGNMENT);
        }
        long most = zeroed ? MOST_ZEROED_BYTES : MOST_INITIALIZED_BYTES;
        long room = Math.min(bytes, most + 1) + symbol.alignment();
        if ((zeroed ? (zeroedBytes += room) : (initializedBytes += room)) > most) {
            throw new Refusal(
                    symbol.location(),
                    "with the " + bytes + " bytes of " + symbol + ", the code object exceeds its limit of " + most);
        }
        if (initializedBytes > heapLimit) {
            throw new Refusal(
                    symbol.location(),
                    "with " + symbol + ", the code object is too large for this heap",
                    HeapShare.ADVICE);
        }
    }

    private void use(Fixup fixup, Function user) {
        Symbol symbol = symbol(fixup.symbol());
        if (program.isRelocatable() && symbol instanceof Function callee && !isInAssembly(callee)) {
            if (!callee.isDefined()) {
                contracts.require(callee, user);
            }
            if (!callee.isDefined() || (callee.linkage() == Symbol.Linkage.WEAK && !callee.isKernel())) {
                contracts.stateFloatMode(callee, user);
            }
        }
        if (fixup.kind() == SymbolReference.Kind.REL32_LO && symbol.isDefined() && symbol.isPreemptible()) {
            // The code is bound to this very definition, and a linker must be told so.
            symbol.setVisibility(Symbol.Visibility.PROTECTED);
        }
        use(symbol);
    }

    private void use(Symbol symbol) {
        if (symbol.isDefined() || isInAssembly(symbol)) {
            return;
        }
        boolean isBound = symbol instanceof Variable variable && InitArrays.isBound(variable);
        if (symbol.visibility() != Symbol.Visibility.DEFAULT && !program.isRelocatable() && !isBound) {
            throw new Refusal(
                    symbol.location(),
                    symbol + " is used but not defined",
                    "a hidden or protected symbol must be defined in the same code object; give its library with --link"
                            + " or --device-libs, or compile with -c for a linker");
        }
        externals.putIfAbsent(symbol.name(), symbol);
    }

    private Symbol symbol(String name) {
        Symbol symbol = symbols.get(name);
        if (symbol == null) {
            throw new IllegalStateException("the code names @" + name + ", which the program does not have");
        }
        return symbol;
    }
}
