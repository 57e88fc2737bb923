package wavesmith.compiler.read.text;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Refusal;
import wavesmith.compiler.ir.Type;
import wavesmith.compiler.read.build.BlockAddresses;
import wavesmith.compiler.read.build.Constant;
import wavesmith.compiler.read.build.ConstantExpressions;
import wavesmith.compiler.read.build.Keyword;
import wavesmith.compiler.read.build.TypeRules;

/** Reads constants and constant expressions. */
final class ConstantReader {
    /** Where a blockaddress names a block. */
    private record LabelUse(Function function, int location) {}

    private final Lexer lexer;
    private final TypeReader types;
    private final Phrases<Constant> vectors;
    private final Phrases<Constant> literals;
    private final Supplier<Constant> globalAtLexer;
    private final BlockAddresses blockAddresses = new BlockAddresses();
    private final List<LabelUse> labelUses = new ArrayList<>();

    ConstantReader(Lexer lexer, TypeReader types, Supplier<Constant> globalAtLexer) {
        this.lexer = lexer;
        this.types = types;
        this.vectors = new Phrases<>(lexer);
        this.literals = new Phrases<>(lexer);
        this.globalAtLexer = globalAtLexer;
    }

    Constant typed() {
        return read(types.sized());
    }

    Constant read(Type type) {
        int location = lexer.start();
        lexer.descend();
        Constant constant = switch (lexer.token()) {
            case INTEGER, NUMBER -> number(type);
            case WORD -> word(type);
            case GLOBAL -> globalAtLexer.get();
            case OPEN_BRACKET -> members(type, Type.Kind.ARRAY, Token.CLOSE_BRACKET);
            case OPEN_BRACE -> members(type, Type.Kind.STRUCT, Token.CLOSE_BRACE);
            case LESS -> lexer.peek() == '{' ? packedStruct(type) : vector(type);
            default -> throw lexer.expected("a value of type " + type);
        };
        lexer.ascend();
        TypeRules.checkSame(type, constant.type(), "this constant", location);
        return constant;
    }

    private Constant number(Type type) {
        Constant constant;
        if (lexer.is(Token.NUMBER) || !type.isInteger() || type.isQuad()) {
            return literal(type);
        } else if (type.bits() > 64) {
            constant = new Constant.Wide(type, BigInteger.valueOf(lexer.number()));
        } else {
            constant = new Constant.Bits(type, lexer.number());
        }
        lexer.next();
        return constant;
    }

    /** A number whose spelling needs parsing. */
    private Constant literal(Type type) {
        Constant known = literals.find(lexer.end());
        if (known != null && known.type().equals(type) && lexer.peek() != '(') {
            lexer.next();
            return known;
        }
        int start = lexer.start();
        String text = lexer.spelling();
        lexer.next();
        boolean hasPayload = lexer.is(Token.OPEN_PARENTHESIS) && text.endsWith("nan");
        return literals.remember(
                start, Numbers.parse(hasPayload ? lexer.slice(start, lexer.skipGroup() + 1) : text, type, start));
    }

    private Constant word(Type type) {
        Keyword keyword = lexer.keyword();
        int location = lexer.start();
        boolean isNullPointer = keyword == Keyword.NULL && type.isPointer();
        if (!keyword.isBetween(Keyword.TRUE, Keyword.TO) || (keyword == Keyword.NULL && !isNullPointer)) {
            throw lexer.expected("a value of type " + type);
        }
        lexer.next();
        return switch (keyword) {
            case TRUE -> new Constant.Bits(Type.I1, 1);
            case FALSE -> new Constant.Bits(Type.I1, 0);
            case NULL, ZEROINITIALIZER -> Constant.zero(type);
            case UNDEF, POISON -> new Constant.Undefined(type);
            case C -> string();
            case SPLAT -> splat(type);
            case DSO_LOCAL_EQUIVALENT, NO_CFI -> read(type);
            case BLOCKADDRESS -> blockAddress(type);
            default -> expression(keyword, location);
        };
    }

    private Constant string() {
        lexer.require(Token.STRING);
        byte[] bytes = lexer.nameAsBytes();
        lexer.next();
        return new Constant.Bytes(Type.array(Type.I8, bytes.length), bytes);
    }

    private Constant blockAddress(Type type) {
        lexer.expect(Token.OPEN_PARENTHESIS);
        int location = lexer.start();
        lexer.require(Token.GLOBAL);
        Function function = BlockAddresses.owner(globalAtLexer.get(), type, location);
        lexer.expect(Token.COMMA);
        int address = labelAddress(function);
        labelUses.add(new LabelUse(function, lexer.start()));
        lexer.next();
        lexer.expect(Token.CLOSE_PARENTHESIS);
        return new Constant.Bits(type, address);
    }

    /** Refuses a blockaddress of a block that does not exist, given the names of each function that has a body. */
    void checkLabels(Map<Function, Locals> bodies) {
        for (LabelUse use : labelUses) {
            Locals locals = bodies.get(use.function);
            if (locals == null) {
                throw new Refusal(
                        use.location, "blockaddress needs a function with a body, but " + use.function + " has none");
            }
            lexer.seek(use.location);
            locals.block();
            locals.checkAllDefined();
        }
    }

    /** The address of the block whose name is at the lexer. */
    int labelAddress(Function function) {
        if (!lexer.isLocal()) {
            throw lexer.expected("the name of a block");
        }
        return blockAddresses.of(function, lexer.is(Token.LOCAL) ? "%" + lexer.name() : Long.toString(lexer.number()));
    }

    private Constant splat(Type type) {
        if (!type.isVector()) {
            throw lexer.error("a splat cannot have type " + type);
        }
        lexer.expect(Token.OPEN_PARENTHESIS);
        Constant element = member(type.scalar());
        lexer.expect(Token.CLOSE_PARENTHESIS);
        return new Constant.Members(type, Collections.nCopies(type.lanes(), element));
    }

    private Constant vector(Type type) {
        int start = lexer.start();
        Constant known = vectors.accept(lexer.ahead('>') + 1);
        return known != null ? known : vectors.remember(start, members(type, Type.Kind.VECTOR, Token.GREATER));
    }

    private Constant packedStruct(Type type) {
        lexer.next();
        Constant struct = members(type, Type.Kind.STRUCT, Token.CLOSE_BRACE);
        lexer.expect(Token.GREATER);
        return struct;
    }

    private Constant members(Type type, Type.Kind kind, Token close) {
        if (type.kind() != kind) {
            throw lexer.expected("a value of type " + type);
        }
        lexer.next();
        List<Constant> members = new ArrayList<>();
        while (members.size() < type.count()) {
            if (lexer.is(close)) {
                throw lexer.error(
                        type + " has " + type.count() + " members, but only " + members.size() + " are given");
            }
            if (!members.isEmpty()) {
                lexer.expect(Token.COMMA);
            }
            members.add(member(type.member(members.size())));
        }
        lexer.expect(close);
        return new Constant.Members(type, members);
    }

    private Constant member(Type type) {
        int location = lexer.start();
        TypeRules.checkSame(type, types.sized(), "this member", location);
        return read(type);
    }

    /** An expression whose type is not written before it. */
    Constant expression() {
        Keyword keyword = lexer.keyword();
        int location = lexer.start();
        lexer.next();
        return expression(keyword, location);
    }

    private Constant expression(Keyword keyword, int location) {
        Operations.flags(lexer);
        if (lexer.accept(Keyword.INRANGE) && lexer.is(Token.OPEN_PARENTHESIS)) {
            lexer.skipGroup();
        }
        Op compare = keyword == Keyword.ICMP ? Op.ICMP : keyword == Keyword.FCMP ? Op.FCMP : null;
        int predicate = compare == null ? 0 : Operations.predicate(lexer, compare);
        lexer.expect(Token.OPEN_PARENTHESIS);
        Constant result = compare == null
                ? operation(keyword, location)
                : new Constant.Comparison(compare, predicate, typed(), nextTyped());
        lexer.expect(Token.CLOSE_PARENTHESIS);
        return result;
    }

    private Constant operation(Keyword keyword, int location) {
        Op cast = Operations.cast(keyword);
        if (cast != null) {
            Constant value = typed();
            lexer.expect(Keyword.TO);
            return ConstantExpressions.cast(cast, value, types.sized(), location);
        }
        Op binary = Operations.binary(keyword);
        if (binary != null) {
            return ConstantExpressions.binary(binary, typed(), nextTyped(), location);
        }
        if (keyword == Keyword.SELECT) {
            return ConstantExpressions.select(typed(), nextTyped(), nextTyped(), location);
        }
        if (keyword != Keyword.GETELEMENTPTR) {
            throw new Refusal(location, "'" + keyword + "' is not supported in a constant");
        }
        Type indexed = types.sized();
        List<Constant> operands = new ArrayList<>();
        do {
            operands.add(nextTyped());
        } while (!lexer.is(Token.CLOSE_PARENTHESIS));
        return ConstantExpressions.element(indexed, operands, location);
    }

    /** Up to LLVM 18, an index of getelementptr could be marked inrange. */
    private Constant nextTyped() {
        lexer.expect(Token.COMMA);
        lexer.accept(Keyword.INRANGE);
        return typed();
    }
}
