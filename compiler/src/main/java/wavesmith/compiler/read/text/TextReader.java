package wavesmith.compiler.read.text;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.ModuleAssembly;
import wavesmith.compiler.ir.Parameter;
import wavesmith.compiler.ir.Program;
import wavesmith.compiler.ir.Refusal;
import wavesmith.compiler.ir.Symbol;
import wavesmith.compiler.ir.Type;
import wavesmith.compiler.ir.Variable;
import wavesmith.compiler.read.build.CallBuilder;
import wavesmith.compiler.read.build.Constant;
import wavesmith.compiler.read.build.DataLayout;
import wavesmith.compiler.read.build.FunctionSettings;
import wavesmith.compiler.read.build.InputKinds;
import wavesmith.compiler.read.build.Keyword;
import wavesmith.compiler.read.build.LlvmVersions;
import wavesmith.compiler.read.build.Metadata;
import wavesmith.compiler.read.build.ModuleBuilder;
import wavesmith.compiler.read.build.NameTable;
import wavesmith.compiler.read.build.Vocabulary;
import wavesmith.isa.Target;

/**
 * Reads a module of LLVM IR in its text form. The first round declares every symbol, so that the second, which reads
 * initializers and function bodies, meets no name that it does not know.
 */
public final class TextReader {
    /** What the first round leaves for the second. */
    private sealed interface Pending {}

    private record Body(
            Function function,
            Map<String, String> attributes,
            Map<String, Metadata> metadata,
            List<Integer> nameStarts,
            int brace)
            implements Pending {}

    private record Initializer(Variable variable, boolean isConstant, boolean isPresent, int start)
            implements Pending {}

    private record Alias(String name, ModuleBuilder.Binding binding, int location, int start) implements Pending {}

    private final Lexer lexer;
    private final Outline outline;
    private final TypeReader types;
    private final ConstantReader constants;
    private final AttributeReader attributes;
    private final MetadataReader metadata;
    private final TextPlaces places;
    private final Phrases<CallReader.Head> callHeads;
    private final ModuleBuilder module;
    private final NameTable globalNames = new NameTable(32);
    private final List<Object> globals = new ArrayList<>(); // A Constant.Address or an Alias for each name.
    private final List<Pending> pending = new ArrayList<>();
    private final Map<Function, Locals> locals = new HashMap<>();

    private TextReader(byte[] text, Target target) {
        lexer = new Lexer(text);
        outline = new Outline(lexer, InputKinds.startOfText(text));
        types = new TypeReader(lexer, outline);
        constants = new ConstantReader(lexer, types, this::global);
        attributes = new AttributeReader(lexer, outline, types);
        metadata = new MetadataReader(lexer, outline, constants);
        places = new TextPlaces(text, lexer, outline);
        callHeads = new Phrases<>(lexer);
        module = new ModuleBuilder(target);
    }

    /** Throws a {@link Refusal} if the text is malformed, or uses something that is not supported. */
    public static Program read(byte[] text, Target target) {
        try {
            return new TextReader(text, target).read();
        } catch (Refusal refusal) {
            throw InputKinds.explain(text, LlvmVersions.explainText(text, refusal));
        }
    }

    private Program read() {
        // The triple comes first, since IR for another processor would fail in less telling ways.
        readTargetLines(Keyword.TRIPLE);
        readTargetLines(Keyword.DATALAYOUT);
        for (Outline.Entity entity : outline.entities()) {
            declare(entity);
        }
        for (Outline.Entity entity : outline.entities()) {
            if (entity.token() == Token.METADATA_NAME) {
                lexer.seek(entity.start());
                String name = lexer.name();
                lexer.next();
                lexer.expect(Token.EQUALS);
                module.addNamedMetadata(name, metadata.read(), entity.start());
                endEntity();
            }
        }
        for (Pending rest : pending) {
            if (rest instanceof Body body) {
                define(body);
            } else if (rest instanceof Initializer initializer) {
                define(initializer);
            } else {
                Alias alias = (Alias) rest;
                module.addAlias(alias.name(), alias.binding(), aliasee(alias), alias.location());
            }
        }
        constants.checkLabels(locals);
        return module.finish();
    }

    TypeReader types() {
        return types;
    }

    ConstantReader constants() {
        return constants;
    }

    AttributeReader attributes() {
        return attributes;
    }

    MetadataReader metadata() {
        return metadata;
    }

    ModuleAssembly assembly() {
        return module.assembly();
    }

    Phrases<CallReader.Head> callHeads() {
        return callHeads;
    }

    TextPlaces places() {
        return places;
    }

    private void endEntity() {
        if (!lexer.is(Token.END) && !Outline.atEntity(lexer)) {
            throw lexer.expected("a definition or declaration");
        }
    }

    private void readTargetLines(Keyword kind) {
        for (Outline.Entity entity : outline.entities()) {
            if (entity.keyword() == Keyword.TARGET) {
                lexer.seek(entity.start());
                target(kind);
            }
        }
    }

    private void target(Keyword wanted) {
        lexer.next();
        Keyword kind = lexer.keyword();
        if (!lexer.accept(Keyword.TRIPLE)) {
            lexer.expect(Keyword.DATALAYOUT);
        }
        lexer.expect(Token.EQUALS);
        int location = lexer.start();
        String value = lexer.string();
        if (kind == wanted && kind == Keyword.TRIPLE) {
            module.setTriple(value, location);
        } else if (kind == wanted) {
            DataLayout.check(value, location);
        }
        endEntity();
    }

    private void declare(Outline.Entity entity) {
        lexer.seek(entity.start());
        if (entity.token() == Token.GLOBAL) {
            variable();
        } else if (lexer.accept(Keyword.DEFINE) || lexer.accept(Keyword.DECLARE)) {
            function(entity.keyword() == Keyword.DEFINE);
        } else if (lexer.accept(Keyword.MODULE)) {
            lexer.expect(Keyword.ASM);
            if (lexer.is(Token.OPEN_PARENTHESIS)) {
                lexer.skipGroup(); // The processor that it was written for.
            }
            do {
                module.assembly().add(lexer.string(), entity.start());
            } while (lexer.is(Token.STRING));
            endEntity();
        } else if (lexer.accept(Keyword.SOURCE_FILENAME)) {
            lexer.expect(Token.EQUALS);
            lexer.expect(Token.STRING);
            endEntity();
        }
    }

    // Names.

    /** Reads the name of a new symbol, whose entry the caller adds to {@link #globals}. */
    private String newName() {
        lexer.require(Token.GLOBAL);
        if (lexer.addName(globalNames) != globals.size()) {
            throw lexer.error(lexer.spelling() + " is defined twice");
        }
        String name = lexer.name();
        boolean isNumber = Character.isDigit(lexer.spelling().charAt(1));
        lexer.next();
        return isNumber ? "__unnamed_" + name : name;
    }

    @Nullable
    Function functionAtLexer() {
        int index = lexer.findName(globalNames);
        return index >= 0
                        && globals.get(index) instanceof Constant.Address address
                        && address.symbol() instanceof Function function
                ? function
                : null;
    }

    private Constant global() {
        int index = lexer.findName(globalNames);
        if (index < 0 || index >= globals.size()) {
            throw lexer.error(lexer.spelling() + " is neither defined nor declared");
        }
        Function function = functionAtLexer();
        if (function != null) {
            CallBuilder.checkHasAddress(function, lexer.start());
        }
        lexer.next();
        if (globals.get(index) instanceof Alias alias) {
            int resume = lexer.start();
            globals.set(index, aliasee(alias));
            lexer.seek(resume);
        }
        return (Constant) globals.get(index);
    }

    private Constant aliasee(Alias alias) {
        lexer.seek(alias.start());
        return lexer.keyword().isBetween(Keyword.RET, Keyword.TO) ? constants.expression() : constants.typed();
    }

    private ModuleBuilder.Binding binding() {
        Symbol.Linkage linkage = Symbol.Linkage.EXTERNAL;
        Symbol.Visibility visibility = Symbol.Visibility.DEFAULT;
        for (; lexer.keyword().isBetween(Keyword.PRIVATE, Keyword.LOCAL_UNNAMED_ADDR); lexer.next()) {
            switch (lexer.keyword()) {
                case PRIVATE -> linkage = Symbol.Linkage.PRIVATE;
                // A copy of a definition that lies elsewhere serves as well as that one.
                case INTERNAL, AVAILABLE_EXTERNALLY -> linkage = Symbol.Linkage.INTERNAL;
                case LINKONCE_ODR -> linkage = Symbol.Linkage.LINK_ONCE;
                case LINKONCE, WEAK, WEAK_ODR, COMMON, EXTERN_WEAK -> linkage = Symbol.Linkage.WEAK;
                case HIDDEN -> visibility = Symbol.Visibility.HIDDEN;
                case PROTECTED -> visibility = Symbol.Visibility.PROTECTED;
                case THREAD_LOCAL -> throw ModuleBuilder.unsupported("a thread-local variable", lexer.start());
                default -> {}
            }
        }
        return new ModuleBuilder.Binding(linkage, visibility);
    }

    // Variables.

    private void variable() {
        int location = lexer.start();
        String name = newName();
        lexer.expect(Token.EQUALS);
        boolean isExternal = lexer.keyword() == Keyword.EXTERNAL || lexer.keyword() == Keyword.EXTERN_WEAK;
        boolean isCopy = lexer.keyword() == Keyword.AVAILABLE_EXTERNALLY;
        ModuleBuilder.Binding binding = binding();
        int space = types.addressSpace();
        boolean isSetByHost = lexer.accept(Keyword.EXTERNALLY_INITIALIZED);
        if (lexer.accept(Keyword.ALIAS)) {
            types.any();
            lexer.expect(Token.COMMA);
            Alias alias = new Alias(name, binding, location, lexer.start());
            globals.add(alias);
            pending.add(alias);
            return;
        }
        if (lexer.keyword() == Keyword.IFUNC) {
            throw ModuleBuilder.unsupported("an ifunc", lexer.start());
        }
        boolean isConstant = lexer.accept(Keyword.CONSTANT);
        if (!isConstant) {
            lexer.expect(Keyword.GLOBAL);
        }
        ModuleBuilder.checkCopy(isCopy, isConstant, location);
        Type type = isExternal ? types.any() : types.sized();
        Variable variable = binding.applyTo(module.addVariable(name, location, type, space));
        globals.add(new Constant.Address(Type.pointer(space), variable, 0));
        pending.add(new Initializer(variable, isConstant && !isSetByHost, !isExternal, lexer.start()));
    }

    private void define(Initializer initializer) {
        Variable variable = initializer.variable();
        lexer.seek(initializer.start());
        if (initializer.isPresent()) {
            module.defineVariable(variable, constants.read(variable.type()), initializer.isConstant());
        }
        while (lexer.accept(Token.COMMA)) {
            if (lexer.is(Token.METADATA_NAME)) {
                String kind = lexer.name();
                lexer.next();
                if (kind.equals(ModuleBuilder.ABSOLUTE_SYMBOL)) {
                    ModuleBuilder.placeAbsolutely(variable, metadata.read());
                } else {
                    metadata.skip();
                }
            } else if (!placement(variable)) {
                lexer.require(Token.WORD);
                Vocabulary.checkVariableProperty(lexer.name(), lexer.start());
                lexer.next();
                lexer.accept(Token.STRING);
            }
        }
        attributes.functionAttributes();
        endEntity();
    }

    /** Reads one of the clauses that say where a symbol goes, if one is there. */
    private boolean placement(Symbol symbol) {
        if (lexer.accept(Keyword.ALIGN)) {
            symbol.setAlignment(lexer.alignment());
        } else if (lexer.accept(Keyword.SECTION)) {
            int location = lexer.start();
            ModuleBuilder.setSection(symbol, lexer.string(), location);
        } else if (lexer.accept(Keyword.PREFALIGN)) {
            lexer.require(Token.OPEN_PARENTHESIS);
            lexer.skipGroup();
        } else if (lexer.accept(Keyword.PARTITION)) {
            lexer.expect(Token.STRING);
        } else if (!lexer.accept(Keyword.COMDAT)) {
            return false;
        } else if (lexer.is(Token.OPEN_PARENTHESIS)) {
            lexer.skipGroup();
        }
        return true;
    }

    // Functions.

    private void function(boolean isDefinition) {
        attachments(null);
        ModuleBuilder.Binding binding = binding();
        boolean isKernel = attributes.convention();
        Parameter result = attributes.result();
        int location = lexer.start();
        String name = newName();
        List<Parameter> parameters = new ArrayList<>();
        List<Integer> nameStarts = new ArrayList<>();
        boolean isVariadic = parameters(parameters, nameStarts);
        Function function =
                binding.applyTo(module.addFunction(name, location, isKernel, parameters, result, isVariadic));
        binding(); // Only unnamed_addr can stand here.
        globals.add(new Constant.Address(Type.pointer(types.addressSpace()), function, 0));
        Map<String, String> all = attributes.functionAttributes();
        while (placement(function)) {
            all = all.isEmpty() ? attributes.functionAttributes() : all;
        }
        if (lexer.keyword() == Keyword.GC) {
            throw ModuleBuilder.unsupported("a garbage collector", lexer.start());
        }
        if (lexer.keyword() == Keyword.PREFIX || lexer.keyword() == Keyword.PROLOGUE) {
            throw ModuleBuilder.unsupported("data before a function", lexer.start());
        }
        // Nothing unwinds on a GPU, so a personality is never used.
        if (lexer.accept(Keyword.PERSONALITY)) {
            types.any();
            lexer.expect(Token.GLOBAL);
        }
        if (isDefinition) {
            Map<String, Metadata> attached = attachments(function);
            lexer.require(Token.OPEN_BRACE);
            pending.add(new Body(function, all, attached, nameStarts, lexer.start()));
        } else {
            FunctionSettings.applyToDeclaration(function, all);
            endEntity();
        }
    }

    private boolean parameters(List<Parameter> parameters, List<Integer> nameStarts) {
        lexer.expect(Token.OPEN_PARENTHESIS);
        while (!lexer.accept(Token.CLOSE_PARENTHESIS)) {
            if (!parameters.isEmpty()) {
                lexer.expect(Token.COMMA);
            }
            if (lexer.accept(Token.ELLIPSIS)) {
                lexer.expect(Token.CLOSE_PARENTHESIS);
                return true;
            }
            Parameter parameter = attributes.parameter(types.any());
            int start = lexer.start();
            if (lexer.is(Token.LOCAL)) {
                parameter = parameter.named(lexer.name());
            }
            nameStarts.add(lexer.accept(Token.LOCAL) || lexer.accept(Token.NUMBERED_LOCAL) ? start : -1);
            parameters.add(parameter);
        }
        return false;
    }

    private Map<String, Metadata> attachments(@Nullable Function definition) {
        Map<String, Metadata> attached = new LinkedHashMap<>();
        while (lexer.is(Token.METADATA_NAME)) {
            String kind = lexer.name();
            lexer.next();
            if (definition != null && kind.equals("dbg")) {
                places.note(definition, definition.location());
            }
            if (FunctionSettings.keeps(kind)) {
                attached.put(kind, metadata.read());
            } else {
                metadata.skip();
            }
        }
        return attached;
    }

    private void define(Body body) {
        Function function = body.function();
        FunctionSettings.apply(function, body.attributes(), body.metadata());
        locals.put(function, new BodyReader(lexer, this, function).read(body.nameStarts(), body.brace()));
        endEntity();
    }
}
