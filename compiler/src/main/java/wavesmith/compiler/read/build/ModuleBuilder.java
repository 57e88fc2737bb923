package wavesmith.compiler.read.build;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.AddressSpace;
import wavesmith.compiler.ir.Attributes;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.ModuleAssembly;
import wavesmith.compiler.ir.Parameter;
import wavesmith.compiler.ir.Program;
import wavesmith.compiler.ir.Refusal;
import wavesmith.compiler.ir.Symbol;
import wavesmith.compiler.ir.Type;
import wavesmith.compiler.ir.Variable;
import wavesmith.isa.Target;
import wavesmith.isa.file.HeapShare;

/** Gathers a module's symbols and settings into a {@link Program}, whatever form they were read from. */
public final class ModuleBuilder {
    /** What precedes the type of a symbol. */
    public record Binding(Symbol.Linkage linkage, Symbol.Visibility visibility) {
        public <T extends Symbol> T applyTo(T symbol) {
            symbol.setLinkage(linkage);
            symbol.setVisibility(visibility);
            return symbol;
        }
    }

    public static final String ABSOLUTE_SYMBOL = "absolute_symbol";

    private final Program program;
    private final ModuleAssembly assembly = new ModuleAssembly();
    private String processor = "";
    private boolean hasVersionFlag;
    private long room = HeapShare.bytes() / 2;

    public ModuleBuilder(Target target) {
        program = new Program(target);
    }

    Program program() {
        return program;
    }

    public ModuleAssembly assembly() {
        return assembly;
    }

    public void setTriple(String triple, int location) {
        if (triple.startsWith("r600")) {
            throw new Refusal(location, "this IR was made for R600 processors, which are out of scope");
        }
        if (!triple.isEmpty() && !triple.startsWith("amdgcn") && !triple.startsWith("amdgpu")) {
            throw new Refusal(
                    location,
                    "this IR was made for " + triple + ", not for an AMD GPU",
                    "run the front end for amdgcn-amd-amdhsa: with clang, give --target=amdgcn-amd-amdhsa, or"
                            + " --offload-device-only for HIP");
        }
        if (triple.contains("-amdpal") || triple.contains("-mesa3d")) {
            throw new Refusal(
                    location, "the graphics runtime of " + triple + " is not supported", "use amdgcn-amd-amdhsa");
        }
        processor = processorOf(triple.split("-", 2)[0]);
    }

    /** From LLVM 23 on, amdgpu9.42 stands for gfx942, and amdgpu9.4 for its family. Empty for amdgcn. */
    private static String processorOf(String architecture) {
        String version = architecture.startsWith("amdgpu") ? architecture.substring("amdgpu".length()) : "";
        int dot = version.indexOf('.');
        if (dot >= 0 && version.length() == dot + 3) {
            return "gfx" + version.replace(".", "");
        }
        return version.isEmpty() ? "" : "gfx" + version.replace('.', '-') + "-generic";
    }

    public static Refusal unsupported(String what, int location) {
        return new Refusal(location, what + " is not supported on AMD GPUs");
    }

    /** The code object has no sections of the program's own, so those that a runtime looks for are refused. */
    public static void setSection(Symbol symbol, String name, int location) {

        if (name.startsWith(".init_array") || name.startsWith(".fini_array")) {
            throw new Refusal(
                    location,
                    "the section " + name + " is not supported",
                    "use llvm.global_ctors or llvm.global_dtors");
        }
        symbol.setSection(name);
    }

    public Program finish() {
        assembly.assemble(program);
        RuntimeHandles.exportHandles(program);
        for (Function function : processor.isEmpty() ? List.<Function>of() : program.definitions()) {
            Attributes attributes = function.attributes();
            Map<String, String> all = new LinkedHashMap<>(attributes.all());
            all.putIfAbsent("target-cpu", processor);
            function.setAttributes(attributes.with(all, attributes.floatMode()));
        }
        return program;
    }

    /** A copy of a definition that lies elsewhere serves as well as that one only if neither changes. */
    public static void checkCopy(boolean isCopy, boolean isConstant, int location) {
        if (isCopy && !isConstant) {
            throw new Refusal(location, "an available_externally variable must be constant", "declare it as external");
        }
    }

    public static String symbolName(String name) {
        return name.startsWith("\1") ? name.substring(1) : name; // The mark that keeps LLVM from mangling a name.
    }

    public Function addFunction(
            String name,
            int location,
            boolean isKernel,
            List<Parameter> parameters,
            Parameter result,
            boolean isVariadic) {
        Function function = new Function(symbolName(name), location, program.target());
        if (isKernel && (!result.type().isVoid() || isVariadic)) {
            throw new Refusal(
                    location, "the kernel " + function + " must return void and have a fixed number of parameters");
        }
        for (Parameter parameter : parameters) {
            if (isKernel && parameter.is(Parameter.BY_VALUE)) {
                throw new Refusal(location, "the kernel " + function + " has a byval parameter", "use byref");
            }
        }
        function.declare(isKernel, parameters, result, isVariadic);
        program.functions().add(function);
        return function;
    }

    /** LLVM's own variables, such as llvm.used, are not part of the program, but for those that its layout of LDS adds. */
    private static boolean isData(String name) {
        return !name.startsWith("llvm.") || name.startsWith("llvm.amdgcn.");
    }

    public Variable addVariable(String name, int location, Type type, int space) {
        Type sized = Types.isOpaque(type) ? Type.array(Type.I8, 0) : Types.requireSized(type, location);
        Variable variable = new Variable(symbolName(name), location, sized, space);
        if (space == AddressSpace.PRIVATE || AddressSpace.pointerBits(space) > 64) {
            throw new Refusal(location, "a global variable cannot be in address space " + space);
        }
        if (isData(name)) {
            program.variables().add(variable);
        }
        return variable;
    }

    public void defineVariable(Variable variable, Constant value, boolean isConstant) {
        if (isData(variable.name())) {
            InitialValue.define(variable, value, isConstant, room);
            room -= variable.contents().length;
        } else if (value instanceof Constant.Members list && !list.members().isEmpty()) {
            if (Constructors.isList(variable.name())) {
                Constructors.addKernel(program, variable, list.members());
            }
            for (Constant member : list.members()) {
                Constant.Address address = withoutCasts(member);
                if (address != null) {
                    address.symbol().retain();
                }
            }
        }
    }

    /** Outside LDS the range is only a promise, and a linker gives the address. */
    public static void placeAbsolutely(Variable variable, Metadata range) {
        if (variable.addressSpace() != AddressSpace.LDS) {
            return;
        }
        long start = range.operand(0).number();
        if (range.operands().size() != 2 || start < 0 || range.operand(1).number() != start + 1) {
            throw new Refusal(variable.location(), "the !absolute_symbol of " + variable + " must be a single address");
        }
        variable.setAbsoluteAddress(start);
    }

    public void addAlias(String name, Binding binding, Constant aliasee, int location) {
        Constant.Address address = withoutCasts(aliasee);
        if (address == null) {
            throw new Refusal(location, "an alias must stand for an address within a function or variable");
        }
        if (!binding.linkage().isLocal()) {
            address.symbol().retain();
            program.aliases()
                    .add(new Program.Alias(
                            symbolName(name),
                            address.symbol(),
                            address.addend(),
                            binding.linkage(),
                            binding.visibility()));
        }
    }

    static Constant.@Nullable Address withoutCasts(Constant constant) {
        if (constant instanceof Constant.Expression cast && cast.operands().size() == 1) {
            return withoutCasts(cast.operands().getFirst());
        }
        return constant instanceof Constant.Address address ? address : null;
    }

    public void addNamedMetadata(String name, Metadata node, int location) {
        switch (name) {
            case "llvm.module.flags" -> {
                for (Metadata flag : node.operands()) {
                    String key = flag.operand(1).text();
                    if (key.equals("amdhsa_code_object_version") || key.equals("amdgpu_code_object_version")) {
                        setCodeObjectVersion(flag.operand(2).number(), location);
                    } else {
                        Vocabulary.checkModuleSetting("the module flag", key, location);
                    }
                }
            }
            case "llvm.ident" -> {
                // Up to version 14, clang laid out the hidden arguments for code object version 4 without saying so.
                String producer = node.operand(0).operand(0).text();
                if (!hasVersionFlag
                        && (producer.contains("clang version 14.") || producer.contains("clang version 13."))) {
                    program.setCodeObjectVersion(4);
                }
            }
            case "opencl.ocl.version" -> {
                Metadata version = node.operand(0);
                if (version.operands().size() >= 2) {
                    program.setOpenClVersion(List.of((int) version.operand(0).number(), (int)
                            version.operand(1).number()));
                }
            }
            case "llvm.printf.fmts" -> {
                for (Metadata format : node.operands()) {
                    program.printfFormats().add(format.operand(0).text());
                }
            }
            default -> Vocabulary.checkModuleSetting("the named metadata", name, location);
        }
    }

    private void setCodeObjectVersion(long flag, int location) {
        if (flag != 400 && flag != 500 && flag != 600) {
            throw new Refusal(
                    location,
                    "code object version " + flag / 100 + " is not supported",
                    "run the front end for version 4, 5 or 6: with clang, give -mcode-object-version=6");
        }
        program.setCodeObjectVersion((int) flag / 100);
        hasVersionFlag = true;
    }
}
