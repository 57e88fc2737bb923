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
    /** A library of null is the module itself, with its parts. */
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
    private final Map<String, Definition> own = new HashMap<>();
    private final Libraries given;

    Resolver(Program program, List<Symbol> symbols, Libraries given) {
        this.given = given;
        for (int i = 0; i < given.all().size(); i++) {
            if (given.all().get(i).role() != Library.Role.PART) {
                libraries.add(new OpenLibrary(given.all().get(i), given.start(i)));
            }
        }
        for (Symbol symbol : symbols) {
            if (symbol.isDefined() && !symbol.linkage().isLocal()) {
                define(LibraryModule.exportOf(symbol));
            }
        }
        program.aliases().forEach(this::define);
        program.aliases().removeIf(alias -> !new Definition(null, alias).equals(own.get(alias.name())));
        // A file that is no library is an error even if nothing is wanted from it.
        libraries.stream().filter(library -> !library.isFallback()).forEach(library -> library.find(""));
    }

    private void define(Program.Alias export) {
        own.merge(export.name(), new Definition(null, export), this::better);
    }

    @Nullable
    Definition resolve(String name) {
        Definition chosen = own.get(name);
        for (OpenLibrary library : libraries) {
            Program.Alias export = chosen != null && library.isFallback() ? null : library.find(name);
            if (export != null) {
                chosen = better(chosen, new Definition(library, export));
            }
        }
        return chosen;
    }

    private Definition better(@Nullable Definition earlier, Definition later) {
        if (earlier != null && earlier.isStrong() && later.isStrong()) {
            Libraries.Place place = given.placeOf(earlier.location());
            throw new Refusal(
                    later.location(),
                    "@" + later.export().name() + " is defined both here and in "
                            + (place == null
                                    ? "the module being compiled"
                                    : place.library().name()),
                    "remove one of the two, or make it weak or internal");
        }
        return earlier == null || later.isStrong() ? later : earlier;
    }
}
