package wavesmith.compiler.read.text;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.Detail;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Parameter;
import wavesmith.compiler.ir.Type;
import wavesmith.compiler.read.build.CallBuilder;
import wavesmith.compiler.read.build.CallBuilder.IntrinsicCallee;
import wavesmith.compiler.read.build.Constant;
import wavesmith.compiler.read.build.Instructions;
import wavesmith.compiler.read.build.Keyword;
import wavesmith.compiler.read.build.TypeRules;
import wavesmith.compiler.read.build.Types;
import wavesmith.compiler.read.build.Vocabulary;

/** Reads what follows the word "call" and its flags. */
final class CallReader {
    /** What the text of a direct call says before its arguments. It has either an intrinsic or an address. */
    record Head(
            int flags,
            Parameter result,
            Types.@Nullable Prototype prototype,
            @Nullable IntrinsicCallee intrinsic,
            @Nullable Constant address) {}

    private static final int USUAL_ARGUMENTS = 8;

    private final Lexer lexer;
    private final TextReader module;
    private final BodyReader body;
    private final Instructions builder;

    private final List<Node> arguments = new ArrayList<>();
    private Map<String, String> attributes = Map.of();

    CallReader(Lexer lexer, TextReader module, BodyReader body, Instructions builder) {
        this.lexer = lexer;
        this.module = module;
        this.body = body;
        this.builder = builder;
    }

    /** Reads a whole call if it starts like an earlier one; else gives null and stays. */
    @Nullable
    Node readRepeated() {
        Head head = module.callHeads().accept(lexer.endOfCallee());
        if (head == null) {
            return null;
        }
        builder.setPromises(head.flags);
        Node node = head.intrinsic != null
                ? CallBuilder.intrinsic(builder, head.intrinsic, site(head.result, head.prototype), arguments())
                : call(body.constant(Objects.requireNonNull(head.address)), head.result, head.prototype);
        builder.setPromises(0);
        return node;
    }

    /** Gives null for an annotation without a result. */
    @Nullable
    Node read(int flags) {
        return read(flags, false);
    }

    /** Reads a callbr up to its labels. */
    Node readBranching() {
        return Objects.requireNonNull(read(0, true));
    }

    private @Nullable Node read(int flags, boolean branches) {
        CallBuilder.checkConvention(builder, module.attributes().convention());
        Parameter early = module.attributes().parameter(Type.VOID);
        int space = module.types().addressSpace();
        Type type = module.types().any();
        Types.Prototype prototype = Types.isFunction(type) ? module.types().prototype() : null;
        Parameter result = new Parameter(
                "", prototype == null ? type : prototype.result(), early.attributes(), null, early.alignment());
        if (lexer.accept(Keyword.ASM)) {
            return assembly(result, prototype);
        }
        if (branches) {
            throw CallBuilder.onlyAssemblyBranches(builder);
        }
        if (lexer.is(Token.GLOBAL)) {
            Function declared = module.functionAtLexer();
            if (declared != null
                    ? !declared.intrinsic().isEmpty()
                    : lexer.name().startsWith("llvm.")) {
                return intrinsic(declared, flags, result, prototype);
            }
            Constant address = module.constants().read(Type.pointer(space));
            module.callHeads().remember(builder.location(), new Head(flags, result, prototype, null, address));
            return call(body.constant(address), result, prototype);
        }
        return call(body.value(Type.pointer(space)), result, prototype);
    }

    private Node call(Node callee, Parameter result, Types.@Nullable Prototype prototype) {
        return CallBuilder.call(builder, callee, site(result, prototype), arguments());
    }

    /** Those of the {@link #site} that was read last. */
    private Node[] arguments() {
        Node[] copy = new Node[arguments.size()];
        for (int i = 0; i < copy.length; i++) {
            copy[i] = arguments.get(i);
        }
        return copy;
    }

    private @Nullable Node intrinsic(
            @Nullable Function declared, int flags, Parameter result, Types.@Nullable Prototype prototype) {
        // LLVM declares an intrinsic by itself when the text does not.
        Function named = declared != null ? declared : new Function(lexer.name(), lexer.start(), builder.target());
        lexer.next();
        if (CallBuilder.isAnnotation(named.intrinsic())) {
            if (CallBuilder.declaresScopes(named.intrinsic())) {
                lexer.expect(Token.OPEN_PARENTHESIS);
                module.types().any();
                builder.declareScopes(
                        module.metadata().aliases().scopeList(module.metadata().read()));
                lexer.expect(Token.CLOSE_PARENTHESIS);
            } else {
                lexer.require(Token.OPEN_PARENTHESIS);
                lexer.skipGroup();
            }
            module.attributes().functionAttributes();
            if (lexer.is(Token.OPEN_BRACKET)) {
                lexer.skipGroup();
            }
            return CallBuilder.nothing(builder.function(), result.type());
        }
        if (declared != null) {
            module.callHeads()
                    .remember(
                            builder.location(), new Head(flags, result, prototype, IntrinsicCallee.of(declared), null));
        }
        Detail.CallSite site = site(result, prototype);
        if (declared == null) {
            named.declare(false, site.parameters(), result, false);
        }
        return CallBuilder.intrinsic(builder, named, site, arguments());
    }

    private Node assembly(Parameter result, Types.@Nullable Prototype prototype) {
        boolean hasSideEffects = lexer.accept(Keyword.SIDEEFFECT);
        lexer.accept(Keyword.ALIGNSTACK);
        lexer.accept(Keyword.INTELDIALECT);
        lexer.accept(Keyword.UNWIND);
        String template = lexer.string();
        lexer.expect(Token.COMMA);
        String constraints = lexer.string();
        Detail.CallSite site = site(result, prototype);
        Detail.AssemblyText text = module.assembly().statement(template, constraints, site.parameters());
        return CallBuilder.assembly(builder, text, hasSideEffects, site, attributes, arguments());
    }

    private Detail.CallSite site(Parameter result, Types.@Nullable Prototype prototype) {
        lexer.expect(Token.OPEN_PARENTHESIS);
        List<Parameter> parameters = new ArrayList<>(USUAL_ARGUMENTS);
        arguments.clear();
        while (!lexer.accept(Token.CLOSE_PARENTHESIS)) {
            if (!parameters.isEmpty()) {
                lexer.expect(Token.COMMA);
            }
            if (lexer.accept(Token.ELLIPSIS)) { // A tail call passes its caller's variadic arguments on.
                lexer.expect(Token.CLOSE_PARENTHESIS);
                break;
            }
            int location = lexer.start();
            Type type = module.types().any();
            parameters.add(module.attributes().parameter(type));
            arguments.add(
                    Types.isMetadata(type)
                            ? CallBuilder.text(
                                    builder.function(), module.metadata().read())
                            : body.value(Types.requireSized(type, location)));
        }
        trailer();
        if (prototype == null) {
            return new Detail.CallSite(parameters, result, parameters.size());
        }
        int fixedCount = prototype.parameters().size();
        if (prototype.isVariadic() ? parameters.size() < fixedCount : parameters.size() != fixedCount) {
            throw builder.refusal("the callee takes " + fixedCount + " arguments, but is given " + parameters.size());
        }
        for (int i = 0; i < fixedCount; i++) {
            TypeRules.checkSame(
                    prototype.parameters().get(i), parameters.get(i).type(), "an argument", builder.location());
        }
        return new Detail.CallSite(parameters, result, fixedCount);
    }

    /** Reads the call's attributes and its operand bundles. */
    private void trailer() {
        attributes = module.attributes().functionAttributes();
        if (lexer.accept(Token.OPEN_BRACKET)) {
            do {
                int location = lexer.start();
                Vocabulary.checkBundle(lexer.string(), location);
                lexer.require(Token.OPEN_PARENTHESIS);
                lexer.skipGroup();
            } while (lexer.accept(Token.COMMA));
            lexer.expect(Token.CLOSE_BRACKET);
        }
    }
}
