package wavesmith.compiler.read;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.ModuleAssembly;
import wavesmith.compiler.ir.Program;
import wavesmith.compiler.ir.Symbol;
import wavesmith.compiler.read.bitcode.BitcodeReader;
import wavesmith.compiler.read.bitcode.PostponedFunctions;
import wavesmith.compiler.read.build.InputKinds;
import wavesmith.compiler.read.text.TextReader;
import wavesmith.isa.Target;

/**
 * A module that compiles copy definitions from. Bitcode is read only as far as they ask. A function never changes once it
 * is read, so any number of threads may copy it.
 */
public final class LibraryModule {
    /** The code object version of a module that names none. */
    public static final int ANY_VERSION = -1;

    private final Program program;
    private final @Nullable PostponedFunctions postponed;
    private final Map<String, Program.Alias> exported = new HashMap<>();
    private final @Nullable Function constructor;

    public LibraryModule(byte[] input) {
        // What is read does not depend on the target, so long as that has both wave sizes.
        Target target = Target.all().getLast();
        if (InputKinds.isBitcode(input)) {
            BitcodeReader reader = new BitcodeReader(input, target);
            postponed = reader.postponeFunctions();
            program = reader.read();
            postponed.checkAllHaveBodies();
        } else {
            postponed = null;
            program = TextReader.read(input, target);
        }
        program.preferCodeObjectVersion(ANY_VERSION);
        program.functions().forEach(this::export);
        program.variables().forEach(this::export);
        program.aliases().forEach(alias -> exported.put(alias.name(), alias));
        constructor = constructorOf(program);
    }

    /** A kernel that runs the constructors or destructors of a module's globals, if it has any. */
    public static @Nullable Function constructorOf(Program program) {
        return program.functions().stream()
                .filter(function -> function.isKernel() && function.name().startsWith("amdgcn.device."))
                .findFirst()
                .orElse(null);
    }

    private void export(Symbol symbol) {
        if (symbol.isDefined() && !symbol.linkage().isLocal()) {
            exported.put(symbol.name(), exportOf(symbol));
        }
    }

    /** What the module defines under a name that others can see. */
    public synchronized Program.@Nullable Alias find(String name) {
        Function function = postponed == null ? null : postponed.find(name);
        return function == null ? exported.get(name) : exportOf(function);
    }

    /** A symbol under its own name. */
    public static Program.Alias exportOf(Symbol symbol) {
        return new Program.Alias(symbol.name(), symbol, 0, symbol.linkage(), symbol.visibility());
    }

    /** Gives one of the module's functions its body and attributes, unless it has them. */
    public synchronized void load(Function function) {
        if (postponed != null) {
            postponed.readBody(function);
        }
    }

    public @Nullable Function constructor() {
        return constructor;
    }

    public int codeObjectVersion() {
        return program.codeObjectVersion();
    }

    public ModuleAssembly.@Nullable Contents assembly() {
        return program.assembly();
    }

    public List<String> printfFormats() {
        return program.printfFormats();
    }
}
