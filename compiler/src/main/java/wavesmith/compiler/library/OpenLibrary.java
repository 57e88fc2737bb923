package wavesmith.compiler.library;

import java.util.List;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.ModuleAssembly;
import wavesmith.compiler.ir.Program;
import wavesmith.compiler.ir.Refusal;
import wavesmith.compiler.ir.Symbol;
import wavesmith.compiler.read.LibraryModule;
import wavesmith.compiler.read.ModuleReader;
import wavesmith.isa.Target;

/** A library as one compile sees it, with its offsets turned into that compile's locations. */
final class OpenLibrary {
    private final Library library;
    private final int start;
    private boolean isUsed;

    OpenLibrary(Library library, int start) {
        this.library = library;
        this.start = start;
    }

    boolean isFallback() {
        return library.role() == Library.Role.FALLBACK;
    }

    int location(int offset) {
        return start + Math.clamp(offset, 0, library.contents().length);
    }

    Program.@Nullable Alias find(String name) {
        try {
            return library.open().find(name);
        } catch (Refusal refusal) {
            throw located(refusal);
        }
    }

    void load(Function function) {
        try {
            library.open().load(function);
        } catch (Refusal refusal) {
            throw located(refusal);
        }
    }

    private Refusal located(Refusal refusal) {
        return new Refusal(location(refusal.location()), String.valueOf(refusal.getMessage()), refusal.note());
    }

    /** Gives a program what the library says of all its code, once a first symbol is taken from it. */
    void join(Program program, Symbol taken) {
        if (isUsed) {
            return;
        }
        isUsed = true;
        LibraryModule module = library.open();
        String advice = "join the two with llvm-link";
        Function constructor = module.constructor();
        if (constructor != null) {
            throw new Refusal(
                    location(constructor.location()), "a library cannot have constructors or destructors", advice);
        }
        refuse(module.assembly());
        checkVersion(program, module.codeObjectVersion(), taken);
        addFormats(program, module.printfFormats(), taken);
    }

    void refuse(ModuleAssembly.@Nullable Contents assembly) {
        if (assembly != null) {
            throw new Refusal(
                    location(assembly.location()),
                    "only the main module can have code or data in module assembly",
                    "join the two with llvm-link");
        }
    }

    /** Reads all of the library anew, for a compile that takes all of it. */
    Program readWhole(Target target) {
        try {
            return ModuleReader.read(library.contents(), target);
        } catch (Refusal refusal) {
            throw located(refusal);
        }
    }

    void checkVersion(Program program, int version, Symbol taken) {
        if (version != LibraryModule.ANY_VERSION && version != program.codeObjectVersion()) {
            throw new Refusal(
                    location(taken.location()),
                    taken + " was built for code object version " + version + ", but the module is for version "
                            + program.codeObjectVersion(),
                    "with clang, give both the same -mcode-object-version");
        }
    }

    void addFormats(Program program, List<String> formats, Symbol taken) {
        if (areNumbered(formats) && areNumbered(program.printfFormats())) {
            throw new Refusal(location(taken.location()), "only one of the linked modules may have formats for printf");
        }
        program.printfFormats().addAll(formats);
    }

    /** OpenCL's code names its formats by numbers, which each module counts from one. HIP's has hashes, after a 0. */
    private static boolean areNumbered(List<String> formats) {
        return !formats.isEmpty() && !formats.getFirst().startsWith("0:");
    }
}
