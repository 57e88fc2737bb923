package wavesmith.compiler.library;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Program;
import wavesmith.compiler.ir.Symbol;
import wavesmith.compiler.ir.Variable;
import wavesmith.compiler.opt.Optimizer;
import wavesmith.compiler.opt.inline.BodyCopy;

/**
 * Copies into a program the functions and variables that it uses from libraries, and those that they use in turn. Branches
 * on control constants are decided on the way, so what only their dead arms call is never read.
 */
public final class ModuleLinker {
    /** An address within a symbol of the program. */
    private record Bound(Symbol symbol, long addend) {}

    private record Original(OpenLibrary library, Symbol symbol) {}

    private final Program program;
    private final HostSettings settings;
    private final ControlConstants constants;
    private final Resolver resolver;

    private final Map<String, Symbol> declared = new HashMap<>();
    private final Map<String, Bound> resolved = new HashMap<>();
    private final Map<Symbol, Symbol> copies = new HashMap<>();

    /** The copies that are still empty. */
    private final Map<Symbol, Original> originals = new HashMap<>();

    private final Set<Symbol> reached = new HashSet<>();
    private final Deque<Symbol> pending = new ArrayDeque<>();

    private ModuleLinker(Program program, List<Symbol> own, Libraries libraries) {
        this.program = program;
        this.settings = new HostSettings(program);
        this.constants = new ControlConstants(program, settings.target().waveSize());
        this.resolver = new Resolver(program, own, libraries);
    }

    /** A program is whole if it has kernels and no linker is to see it. */
    public static void run(Program program, Libraries libraries, boolean isLoadable) {
        List<Symbol> own = new ArrayList<>(program.functions());
        own.addAll(program.variables());
        new ModuleLinker(program, own, libraries).link(own);
        if (isLoadable && (libraries.isWhole() || program.definitions().stream().anyMatch(Function::isKernel))) {
            program.functions().forEach(ModuleLinker::closeOff);
        }
        if (isLoadable && libraries.isWhole()) {
            program.variables().forEach(ModuleLinker::keepFromLoader);
        }
        LinkedSymbols.makeNamesUnique(program);
    }

    /** Only launches reach the code of a whole program, and a function that it lacks is an error, not the loader's to find. */
    private static void closeOff(Function function) {
        if (function.isDefined() && !function.isKernel() && !function.isRetained()) {
            function.setLinkage(Symbol.Linkage.INTERNAL);
        }
        keepFromLoader(function);
    }

    private static void keepFromLoader(Symbol symbol) {
        if (!symbol.isDefined() && symbol.linkage() == Symbol.Linkage.EXTERNAL) {
            symbol.setVisibility(Symbol.Visibility.HIDDEN);
        }
    }

    private void link(List<Symbol> own) {
        reached.addAll(own);
        for (Symbol symbol : own) {
            if (!symbol.isDefined()) {
                // Each part declares the LDS that a launch adds, with an alignment of its own.
                declared.merge(symbol.name(), symbol, (a, b) -> a.alignment() >= b.alignment() ? a : b);
            } else if (symbol instanceof Variable variable) {
                ControlConstants.fix(variable);
            }
        }
        own.stream().filter(Symbol::isDefined).forEach(this::keepOrOverride);
        program.aliases().replaceAll(this::rebound);
        while (!pending.isEmpty()) {
            follow(pending.remove());
        }
        Set<Symbol> replaced = new HashSet<>();
        for (Symbol symbol : own) {
            Bound bound = symbol.linkage().isLocal() ? null : resolved.get(symbol.name());
            if (bound != null && bound.symbol() != symbol) {
                replaced.add(symbol);
            }
        }
        program.functions().removeAll(replaced);
        program.variables().removeAll(replaced);
        constants.checkWaveSizes();
    }

    /** A library's strong definition takes the place of the module's weak one, also for the world outside. */
    private void keepOrOverride(Symbol symbol) {
        Symbol winner = bind(null, symbol).symbol();
        if (winner == symbol) {
            pending.add(symbol);
            return;
        }
        reach(winner);
        if (symbol.isRetained()) {
            winner.retain();
        }
        if (originals.containsKey(winner) && winner.name().equals(symbol.name())) {
            winner.setLinkage(Symbol.Linkage.EXTERNAL);
            winner.setVisibility(symbol.visibility());
        }
    }

    private Program.Alias rebound(Program.Alias alias) {
        Bound bound = bind(null, alias.symbol());
        bound.symbol().retain();
        return new Program.Alias(
                alias.name(), bound.symbol(), alias.addend() + bound.addend(), alias.linkage(), alias.visibility());
    }

    private void reach(Symbol symbol) {
        if (reached.add(symbol)) {
            pending.add(symbol);
            if (symbol instanceof Function function) {
                program.functions().add(function);
            } else {
                program.variables().add((Variable) symbol);
            }
        }
    }

    private void follow(Symbol symbol) {
        Original original = originals.remove(symbol);
        if (symbol instanceof Variable variable) {
            List<Variable.Reference> references =
                    List.copyOf((original == null ? variable : (Variable) original.symbol()).references());
            variable.references().clear();
            for (Variable.Reference reference : references) {
                Bound bound = bind(original == null ? null : original.library(), reference.symbol());
                Bound base = reference.base() == null
                        ? null
                        : bind(original == null ? null : original.library(), reference.base());
                long addend = reference.addend() + bound.addend() - (base == null ? 0 : base.addend());
                variable.references()
                        .add(new Variable.Reference(
                                reference.offset(),
                                reference.bytes(),
                                bound.symbol(),
                                addend,
                                base == null ? null : base.symbol()));
                reach(bound.symbol());
                if (base != null) {
                    reach(base.symbol());
                }
            }
            return;
        }
        Function function = (Function) symbol;
        if (original != null) {
            copyBody(original.library(), (Function) original.symbol(), function);
        }
        for (Node global : function.globals()) {
            Bound bound = bind(original == null ? null : original.library(), global.detail(Symbol.class));
            global.setDetail(bound.symbol());
            global.setImmediate(global.immediate() + bound.addend());
        }
        if (original != null) {
            // What its settings rule out need not be linked.
            new Optimizer(function).simplify();
        }
        function.globals().forEach(global -> reach(global.detail(Symbol.class)));
    }

    private void copyBody(OpenLibrary library, Function original, Function copy) {
        library.load(original);
        copy.declare(original.isKernel(), original.parameters(), original.result(), original.isVariadic());
        settings.apply(original, copy);
        new BodyCopy(original, copy) {
            @Override
            protected int location(Node node) {
                return library.location(node.location());
            }
        }.copy();
    }

    /** What a symbol stands for that a library names, or for null the module. */
    private Bound bind(@Nullable OpenLibrary user, Symbol symbol) {
        if (symbol.linkage().isLocal()) {
            return new Bound(user == null ? symbol : copyOf(user, symbol), 0);
        }
        Bound bound = resolved.get(symbol.name());
        if (bound == null) {
            bound = resolve(user, symbol);
            resolved.put(symbol.name(), bound);
        }
        if (bound.symbol() != symbol && bound.symbol().name().equals(symbol.name())) {
            LinkedSymbols.checkAgree(symbol, locate(user, symbol), bound.symbol());
        }
        return bound;
    }

    private static int locate(@Nullable OpenLibrary library, Symbol symbol) {
        return library == null ? symbol.location() : library.location(symbol.location());
    }

    /** A name that nothing defines stays a declaration: the code that uses it may yet turn out to be dead. */
    private Bound resolve(@Nullable OpenLibrary user, Symbol symbol) {
        Resolver.Definition definition = resolver.resolve(symbol.name());
        if (definition != null) {
            Program.Alias export = definition.export();
            OpenLibrary library = definition.library();
            return new Bound(library == null ? export.symbol() : copyOf(library, export.symbol()), export.addend());
        }
        int location = locate(user, symbol);
        Symbol known = symbol instanceof Variable variable ? constants.define(variable, location) : null;
        known = known != null ? known : declared.get(symbol.name());
        return new Bound(known != null ? known : LinkedSymbols.twin(symbol, location, settings.target()), 0);
    }

    private Symbol copyOf(OpenLibrary library, Symbol symbol) {
        Symbol copy = copies.get(symbol);
        if (copy == null) {
            library.join(program, symbol);
            copy = LinkedSymbols.twin(symbol, locate(library, symbol), settings.target());
            if (!LinkedSymbols.isSharedState(symbol)) {
                copy.setLinkage(symbol.linkage().isLocal() ? symbol.linkage() : Symbol.Linkage.INTERNAL);
                copy.setVisibility(Symbol.Visibility.DEFAULT);
            }
            copies.put(symbol, copy);
            originals.put(copy, new Original(library, symbol));
        }
        return copy;
    }
}
