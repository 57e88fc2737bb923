package wavesmith.compiler.ir;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import wavesmith.isa.Target;

/** One module of LLVM IR: what becomes one code object. */
public final class Program {
    public static final int DEFAULT_VERSION = 6;

    /** A further name that other objects can use for an address within a symbol. */
    public record Alias(
            String name, Symbol symbol, long addend, Symbol.Linkage linkage, Symbol.Visibility visibility) {}

    private Target target;
    private final List<Function> functions = new ArrayList<>();
    private final List<Variable> variables = new ArrayList<>();
    private final List<Alias> aliases = new ArrayList<>();
    private final List<String> printfFormats = new ArrayList<>();
    private ModuleAssembly.@Nullable Contents assembly;
    private int codeObjectVersion;
    private boolean isRelocatable;
    private List<Integer> openClVersion = List.of();

    public Program(Target target) {
        this.target = target;
    }

    /** The target asked for. A function may have the same processor with another wave size. */
    public Target target() {
        return target;
    }

    public void setTarget(Target target) {
        this.target = target;
    }

    /** Definitions and declarations, in the input's order. */
    public List<Function> functions() {
        return functions;
    }

    /** The functions that have a body at this moment. */
    public List<Function> definitions() {
        List<Function> definitions = new ArrayList<>();
        for (Function function : functions) {
            if (function.isDefined()) {
                definitions.add(function);
            }
        }
        return definitions;
    }

    public List<Variable> variables() {
        return variables;
    }

    public List<Alias> aliases() {
        return aliases;
    }

    /** The code and data of {@code module asm}, if it has any. */
    public ModuleAssembly.@Nullable Contents assembly() {
        return assembly;
    }

    void setAssembly(ModuleAssembly.Contents assembly) {
        this.assembly = assembly;
    }

    public List<String> printfFormats() {
        return printfFormats;
    }

    public int codeObjectVersion() {
        return codeObjectVersion == 0 ? DEFAULT_VERSION : codeObjectVersion;
    }

    /** Sets the version unless the module has one of its own, for whose hidden arguments its code was written. */
    public void preferCodeObjectVersion(int version) {
        codeObjectVersion = codeObjectVersion == 0 ? version : codeObjectVersion;
    }

    public void setCodeObjectVersion(int version) {
        codeObjectVersion = version;
    }

    /** Whether a linker will join the program with other objects, whose code it may call and be called by. */
    public boolean isRelocatable() {
        return isRelocatable;
    }

    public void setRelocatable(boolean isRelocatable) {
        this.isRelocatable = isRelocatable;
    }

    /** Major and minor version; empty if the source was not OpenCL. */
    public List<Integer> openClVersion() {
        return openClVersion;
    }

    public void setOpenClVersion(List<Integer> version) {
        openClVersion = version;
    }
}
