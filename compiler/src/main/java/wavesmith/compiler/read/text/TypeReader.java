package wavesmith.compiler.read.text;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.Refusal;
import wavesmith.compiler.ir.Type;
import wavesmith.compiler.read.build.Keyword;
import wavesmith.compiler.read.build.Types;

/** Reads types, among them the typed pointers of older producers. A named type is read when it is first used. */
final class TypeReader {
    /** A struct that was spelled out between two offsets. */
    private record Spelled(int start, int end, boolean isPacked, Type type, int depth) {}

    private static final int RECENT_STRUCTS = 8;

    private final Lexer lexer;
    private final Outline outline;
    private final Types types = new Types();
    private final Phrases<Type> vectors;
    private final @Nullable Type[] named;
    private final int[] namedDepths; // -1 while a type is being read.

    /** Triton spells a struct of hundreds of fields at each insertvalue and extractvalue. */
    private final @Nullable Spelled[] recentStructs = new Spelled[RECENT_STRUCTS];

    private int nextRecent;
    private int depth; // How deeply the aggregate that was read last is nested.
    private Types.@Nullable Prototype prototype;

    TypeReader(Lexer lexer, Outline outline) {
        this.lexer = lexer;
        this.outline = outline;
        this.vectors = new Phrases<>(lexer);
        this.named = new Type[outline.typeCount()];
        this.namedDepths = new int[outline.typeCount()];
    }

    /** A type that a value can have. */
    Type sized() {
        int location = lexer.start();
        return Types.requireSized(any(), location);
    }

    Type any() {
        Type type = base();
        while (true) {
            if (lexer.accept(Token.STAR)) {
                type = Type.pointer(0);
            } else if (lexer.keyword() == Keyword.ADDRSPACE) {
                type = Type.pointer(addressSpace());
                lexer.expect(Token.STAR);
            } else if (lexer.is(Token.OPEN_PARENTHESIS)) {
                type = function(type);
            } else {
                return type;
            }
        }
    }

    /** The parts of the function type that was read last. */
    Types.Prototype prototype() {
        return Objects.requireNonNull(prototype);
    }

    /** Reads "addrspace(N)" if it is there, and gives 0 if not. */
    int addressSpace() {
        if (!lexer.accept(Keyword.ADDRSPACE)) {
            return 0;
        }
        lexer.expect(Token.OPEN_PARENTHESIS);
        int space = lexer.is(Token.STRING)
                ? symbolicSpace()
                : (int) lexer.count("an address space", Types.MAX_ADDRESS_SPACE);
        lexer.expect(Token.CLOSE_PARENTHESIS);
        return space;
    }

    private int symbolicSpace() {
        int space = switch (lexer.name()) {
            case "A" -> 5;
            case "G" -> 1;
            case "P" -> 0;
            default -> throw lexer.expected("an address space");
        };
        lexer.next();
        return space;
    }

    private Type base() {
        depth = 0;
        Type type;
        if (lexer.is(Token.INTEGER_TYPE)) {
            type = Types.integer(lexer.number(), lexer.start());
        } else if (lexer.keyword() == Keyword.PTR) {
            return pointer();
        } else if (lexer.is(Token.WORD)) {
            type = simple();
        } else if (lexer.is(Token.LESS)) {
            return angled();
        } else {
            return nested();
        }
        lexer.next();
        return type;
    }

    /** A vector, or a packed struct, whose depth would have to be remembered too. */
    private Type angled() {
        Type known = vectors.accept(lexer.ahead('>') + 1);
        if (known != null) {
            return known;
        }
        int start = lexer.start();
        Type type = nested();
        return type.isVector() ? vectors.remember(start, type) : type;
    }

    private Type pointer() {
        int space = lexer.acceptPointerType();
        if (space < 0) {
            lexer.next();
            space = addressSpace();
        }
        return Type.pointer(space);
    }

    private Type nested() {
        lexer.descend();
        Type type = compound();
        lexer.ascend();
        return type;
    }

    private Type simple() {
        return switch (lexer.keyword()) {
            case FLOAT -> Type.FLOAT;
            case DOUBLE -> Type.DOUBLE;
            case HALF -> Type.HALF;
            case BFLOAT -> Type.BFLOAT;
            case VOID -> Type.VOID;
            case LABEL -> Types.LABEL;
            case METADATA -> Types.METADATA;
            case TOKEN -> Types.TOKEN;
            case FP128 -> Type.QUAD;
            case X86_FP80, PPC_FP128, X86_AMX -> throw Types.unsupported(lexer.name(), lexer.start());
            case TARGET -> targetType();
            default -> throw lexer.expected("a type");
        };
    }

    /** Stops at the closing parenthesis, as other simple types stop at their word. */
    private Type targetType() {
        int location = lexer.start();
        lexer.next();
        lexer.expect(Token.OPEN_PARENTHESIS);
        Type type = Types.target(lexer.string(), location);
        lexer.expect(Token.COMMA);
        lexer.expect(Token.INTEGER);
        lexer.require(Token.CLOSE_PARENTHESIS);
        return type;
    }

    private Type compound() {
        int location = lexer.start();
        if (lexer.isLocal()) {
            return namedType();
        }
        if (lexer.is(Token.OPEN_BRACE)) {
            return struct(false);
        }
        if (lexer.accept(Token.OPEN_BRACKET)) {
            long count = length();
            Type array = Types.array(any(), count, location);
            lexer.expect(Token.CLOSE_BRACKET);
            depth = Types.deeper(depth, location);
            return array;
        }
        if (!lexer.accept(Token.LESS)) {
            throw lexer.expected("a type");
        }
        if (lexer.keyword() == Keyword.VSCALE) {
            throw Types.unsupported("<vscale x ...>", location);
        }
        Type type;
        if (lexer.is(Token.OPEN_BRACE)) {
            type = struct(true);
        } else {
            long lanes = length();
            type = types.vector(any(), lanes, location);
        }
        lexer.expect(Token.GREATER);
        return type;
    }

    private long length() {
        long count = lexer.count("a length", Long.MAX_VALUE);
        lexer.expect(Keyword.X);
        return count;
    }

    private Type struct(boolean isPacked) {
        for (Spelled known : recentStructs) {
            if (known != null && known.isPacked == isPacked && lexer.acceptCopyOf(known.start, known.end)) {
                depth = known.depth;
                return known.type;
            }
        }
        int location = lexer.start();
        lexer.next();
        List<Type> fields = new ArrayList<>();
        int deepest = 0;
        while (!lexer.is(Token.CLOSE_BRACE)) {
            if (!fields.isEmpty()) {
                lexer.expect(Token.COMMA);
            }
            fields.add(any());
            deepest = Math.max(deepest, depth);
        }
        int end = lexer.end();
        lexer.next();
        depth = Types.deeper(deepest, location);
        Type type = Types.struct(fields, isPacked, location);
        recentStructs[nextRecent] = new Spelled(location, end, isPacked, type, depth);
        nextRecent = (nextRecent + 1) % RECENT_STRUCTS;
        return type;
    }

    private Type function(Type result) {
        lexer.descend();
        lexer.next();
        List<Type> parameters = new ArrayList<>();
        boolean isVariadic = false;
        while (!isVariadic && !lexer.is(Token.CLOSE_PARENTHESIS)) {
            if (!parameters.isEmpty()) {
                lexer.expect(Token.COMMA);
            }
            isVariadic = lexer.accept(Token.ELLIPSIS);
            if (!isVariadic) {
                parameters.add(any());
            }
        }
        lexer.expect(Token.CLOSE_PARENTHESIS);
        lexer.ascend();
        prototype = new Types.Prototype(result, parameters, isVariadic);
        return Types.FUNCTION;
    }

    private Type namedType() {
        int location = lexer.start();
        int index = outline.findType();
        if (index < 0) {
            throw lexer.error("the type " + lexer.spelling() + " is not defined");
        }
        lexer.next();
        if (lexer.is(Token.STAR) || lexer.keyword() == Keyword.ADDRSPACE) {
            return Types.OPAQUE; // What a typed pointer points to does not matter, and may be the type being read.
        }
        Type type = named[index];
        if (type == null) {
            if (namedDepths[index] < 0) {
                throw new Refusal(location, "this type contains itself");
            }
            int resume = lexer.start();
            namedDepths[index] = -1;
            type = definition(outline.typeStart(index));
            named[index] = type;
            namedDepths[index] = depth;
            lexer.seek(resume);
        }
        depth = namedDepths[index];
        return type;
    }

    private Type definition(int start) {
        lexer.seek(start);
        lexer.next();
        lexer.expect(Token.EQUALS);
        lexer.expect(Keyword.TYPE);
        return lexer.accept(Keyword.OPAQUE) ? Types.OPAQUE : any();
    }
}
