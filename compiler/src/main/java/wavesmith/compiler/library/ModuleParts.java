package wavesmith.compiler.library;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Program;
import wavesmith.compiler.ir.Refusal;
import wavesmith.compiler.ir.SourceMap;
import wavesmith.compiler.ir.Symbol;
import wavesmith.compiler.read.LibraryModule;

/** Moves everything in a program's other modules into it. The linker then settles which symbol each name stands for. */
public final class ModuleParts {
    private final Program program;
    private @Nullable SourceMap lines;

    private ModuleParts(Program program) {
        this.program = program;
        lines = linesOf(program);
    }

    public static void join(Program program, Libraries libraries) {
        ModuleParts parts = new ModuleParts(program);
        for (int i = 0; i < libraries.all().size(); i++) {
            if (libraries.all().get(i).role() == Library.Role.PART) {
                parts.add(new OpenLibrary(libraries.all().get(i), libraries.start(i)));
            }
        }
    }

    private static @Nullable SourceMap linesOf(Program module) {
        for (Function function : module.functions()) {
            if (function.sourceMap() != null) {
                return function.sourceMap();
            }
        }
        return null;
    }

    private void add(OpenLibrary file) {
        Program part = file.readWhole(program.target());
        file.refuse(part.assembly());
        List<Symbol> symbols = new ArrayList<>(part.functions());
        symbols.addAll(part.variables());
        if (symbols.isEmpty()) {
            return;
        }
        part.preferCodeObjectVersion(LibraryModule.ANY_VERSION);
        file.checkVersion(program, part.codeObjectVersion(), symbols.getFirst());
        file.addFormats(program, part.printfFormats(), symbols.getFirst());
        int origin = file.location(0);
        symbols.forEach(symbol -> symbol.setLocation(symbol.location() + origin));
        part.functions().forEach(function -> shift(function, origin));
        joinLines(part, origin);
        Function constructor = LibraryModule.constructorOf(part);
        if (constructor != null && LibraryModule.constructorOf(program) != null) {
            throw new Refusal(
                    constructor.location(), "only one of the linked modules may have constructors or destructors");
        }
        program.functions().addAll(part.functions());
        program.variables().addAll(part.variables());
        part.aliases().removeIf(alias -> alias.linkage().isLocal());
        program.aliases().addAll(part.aliases());
    }

    private static void shift(Function function, int origin) {
        for (Block block : function.blocks()) {
            for (Node node = block.first(); node != null; node = node.next()) {
                node.shiftLocation(origin);
            }
        }
    }

    /** All functions share one map, since any may be inlined into any other. */
    private void joinLines(Program part, int origin) {
        SourceMap own = linesOf(part);
        if (own == null) {
            return;
        }
        if (lines == null) {
            lines = new SourceMap(_ -> null);
        }
        lines.join(origin, own);
        for (Function function : part.functions()) {
            if (function.sourceMap() != null) {
                function.setSourceMap(lines);
            }
        }
    }
}
