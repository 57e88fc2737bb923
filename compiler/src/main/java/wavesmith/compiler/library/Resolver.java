package wavesmith.compiler.library;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.Program;
import wavesmith.compiler.ir.Refusal;
import wavesmith.compiler.ir.Symbol;
import wavesmith.compiler.read.LibraryModule;

/** Chooses the definition of a name: the only strong one, or else the first. The module comes before its libraries. */
final class Resolver {
    /** A library of null is the module itself. */
    record Definition(@Nullable OpenLibrary library, Program.Alias export) {
        boolean isStrong() {
            return export.linkage() == Symbol.Linkage.EXTERNAL;
        }

        int location() {
            int offset = export.symbol().location();
            return library == null ? offset : library.location(offset);
        }
    }

    private final List<OpenLibrary> libraries = new ArrayList<>();
    private final Map<String, Program.Alias> own = new HashMap<>();

    Resolver(Program program, List<Symbol> symbols, Libraries given) {
        for (int i = 0; i < given.all().size(); i++) {
            libraries.add(new OpenLibrary(given.all().get(i), given.start(i)));
        }
        for (Symbol symbol : symbols) {
            if (symbol.isDefined() && !symbol.linkage().isLocal()) {
                own.put(symbol.name(), LibraryModule.exportOf(symbol));
            }
        }
        program.aliases().forEach(alias -> own.put(alias.name(), alias));
        // A file that is no library is an error even if nothing is wanted from it.
        libraries.stream().filter(library -> !library.isFallback()).forEach(library -> library.find(""));
    }

    @Nullable
    Definition resolve(String name) {
        Program.Alias first = own.get(name);
        Definition chosen = first == null ? null : new Definition(null, first);
        for (OpenLibrary library : libraries) {
            Program.Alias export = chosen != null && library.isFallback() ? null : library.find(name);
            if (export != null) {
                chosen = better(chosen, new Definition(library, export));
            }
        }
        return chosen;
    }

    private static Definition better(@Nullable Definition earlier, Definition later) {
        if (earlier != null && earlier.isStrong() && later.isStrong()) {
            throw new Refusal(
                    later.location(),
                    "@" + later.export().name() + " is defined both here and in "
                            + (earlier.library() == null
                                    ? "the module being compiled"
                                    : earlier.library().name()),
                    "remove one of the two, or make it weak or internal");
        }
        return earlier == null || later.isStrong() ? later : earlier;
    }
}
