package wavesmith.compiler.read.text;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.Parameter;
import wavesmith.compiler.ir.Type;
import wavesmith.compiler.read.build.CallingConventions;
import wavesmith.compiler.read.build.Keyword;
import wavesmith.compiler.read.build.Types;
import wavesmith.compiler.read.build.Vocabulary;

/** Reads calling conventions, and the attributes of parameters, functions and calls. */
final class AttributeReader {
    private static final int USUAL_GROUP = 40;

    private final Lexer lexer;
    private final Outline outline;
    private final TypeReader types;
    private final Map<Long, Map<String, String>> groups = new HashMap<>();
    private final Phrases<Map.Entry<String, String>> known;

    AttributeReader(Lexer lexer, Outline outline, TypeReader types) {
        this.lexer = lexer;
        this.outline = outline;
        this.types = types;
        this.known = new Phrases<>(lexer);
    }

    /** Reads a calling convention if there is one, and tells whether it is that of kernels. */
    boolean convention() {
        Keyword keyword = lexer.keyword();
        int location = lexer.start();
        if (lexer.accept(Keyword.CC)) {
            return CallingConventions.isKernel(lexer.count("a calling convention", 1023), location);
        }
        if (keyword.isBetween(Keyword.CCC, Keyword.AMDGPU_KERNEL)) {
            lexer.next();
            return keyword == Keyword.AMDGPU_KERNEL || keyword == Keyword.SPIR_KERNEL;
        }
        if (keyword == Keyword.UNKNOWN && lexer.is(Token.WORD) && CallingConventions.looksLikeOne(lexer.name())) {
            throw CallingConventions.unsupported(lexer.name(), location);
        }
        return false;
    }

    /** Reads the attributes that follow a parameter's type. */
    Parameter parameter(Type type) {
        return lexer.is(Token.WORD) || lexer.is(Token.STRING) ? attributed(type) : Parameter.of(type);
    }

    private Parameter attributed(Type type) {
        int attributes = 0;
        int alignment = 0;
        @Nullable Type pointee = null;
        while (true) {
            Keyword keyword = lexer.keyword();
            if (lexer.is(Token.STRING)) {
                stringAttribute();
            } else if (lexer.accept(Keyword.ALIGN)) {
                boolean isInParentheses = lexer.accept(Token.OPEN_PARENTHESIS);
                alignment = lexer.alignment();
                if (isInParentheses) {
                    lexer.expect(Token.CLOSE_PARENTHESIS);
                }
            } else if (keyword.isBetween(Keyword.INREG, Keyword.SWIFTASYNC)) {
                if (keyword == Keyword.INALLOCA || keyword == Keyword.PREALLOCATED) {
                    Vocabulary.checkKeyword(keyword.toString(), lexer.start());
                }
                attributes |= bit(keyword);
                lexer.next();
                if (keyword == Keyword.BYVAL || keyword == Keyword.BYREF || keyword == Keyword.ELEMENTTYPE) {
                    pointee = pointee(type);
                } else if (lexer.is(Token.OPEN_PARENTHESIS)) {
                    lexer.skipGroup();
                }
            } else if (keyword == Keyword.UNKNOWN
                    && lexer.is(Token.WORD)
                    && !type.isVoid()
                    && !endsList(lexer.peek())) {
                throw Vocabulary.unknown("the attribute " + lexer.name() + " of a parameter", lexer.start());
            } else {
                return new Parameter("", type, attributes, pointee, alignment);
            }
        }
    }

    /** A last word may as well be a misspelt value. */
    private static boolean endsList(int character) {
        return character == ',' || character == ')';
    }

    /** Reads the attributes of a result, which come first, and then its type. */
    Parameter result() {
        Parameter attributes = parameter(Type.VOID);
        return new Parameter("", types.any(), attributes.attributes(), null, attributes.alignment());
    }

    private Type pointee(Type type) {
        lexer.expect(Token.OPEN_PARENTHESIS);
        int location = lexer.start();
        Type pointee = Types.requirePointee(type, types.any(), location);
        lexer.expect(Token.CLOSE_PARENTHESIS);
        return pointee;
    }

    private static int bit(Keyword keyword) {
        return switch (keyword) {
            case INREG -> Parameter.IN_REGISTER;
            case SIGNEXT -> Parameter.SIGN_EXTEND;
            case ZEROEXT -> Parameter.ZERO_EXTEND;
            case BYVAL -> Parameter.BY_VALUE;
            case BYREF -> Parameter.BY_REFERENCE;
            case NOALIAS -> Parameter.NO_ALIAS;
            case READONLY -> Parameter.READ_ONLY;
            case WRITEONLY -> Parameter.WRITE_ONLY;
            case READNONE -> Parameter.READ_NONE;
            case NONNULL -> Parameter.NON_NULL;
            default -> 0;
        };
    }

    /** Reads the attributes of a function or call. Those that are a single group share its map. */
    Map<String, String> functionAttributes() {
        Map<String, String> attributes = lexer.is(Token.ATTRIBUTE_GROUP) ? group() : Map.of();
        if (!atAttribute() && !lexer.is(Token.ATTRIBUTE_GROUP)) {
            return attributes;
        }
        attributes = new LinkedHashMap<>(attributes);
        while (atAttribute() || lexer.is(Token.ATTRIBUTE_GROUP)) {
            if (lexer.is(Token.ATTRIBUTE_GROUP)) {
                attributes.putAll(group());
            } else {
                attribute(attributes);
            }
        }
        return attributes;
    }

    /** Nothing marks the end of the list. An unknown word that starts a line is more likely a misspelt instruction. */
    private boolean atAttribute() {
        return switch (lexer.keyword()) {
            case UNKNOWN -> lexer.is(Token.STRING) || (lexer.is(Token.WORD) && !lexer.startsLine());
            case READONLY, WRITEONLY, READNONE, NOFREE, ALIGNSTACK, PREALLOCATED -> true;
            default -> false;
        };
    }

    /** LLVM takes a group that is not defined for an empty one. */
    private Map<String, String> group() {
        long number = lexer.number();
        lexer.next();
        Map<String, String> attributes = groups.get(number);
        if (attributes == null) {
            attributes = LinkedHashMap.newLinkedHashMap(USUAL_GROUP);
            Integer start = outline.attributeGroupStart(number);
            if (start != null) {
                int resume = lexer.start();
                lexer.seek(start);
                groupDefinition(attributes);
                lexer.seek(resume);
            }
            groups.put(number, attributes);
        }
        return attributes;
    }

    private void groupDefinition(Map<String, String> attributes) {
        lexer.next();
        lexer.expect(Token.EQUALS);
        lexer.expect(Token.OPEN_BRACE);
        while (!lexer.is(Token.CLOSE_BRACE)) {
            attribute(attributes);
        }
    }

    private void attribute(Map<String, String> attributes) {
        int start = lexer.start();
        Map.Entry<String, String> attribute = known.accept(lexer.ahead(' '));
        if (attribute != null && (lexer.is(Token.EQUALS) || lexer.is(Token.OPEN_PARENTHESIS))) {
            lexer.seek(start); // This time it has a value.
            attribute = null;
        }
        if (attribute == null) {
            attribute = known.remember(start, lexer.is(Token.STRING) ? stringAttribute() : wordAttribute());
        }
        attributes.put(attribute.getKey(), attribute.getValue());
    }

    private Map.Entry<String, String> wordAttribute() {
        if (!lexer.is(Token.WORD)) {
            throw lexer.expected("an attribute");
        }
        String name = lexer.name();
        Vocabulary.checkKeyword(name, lexer.start());
        String value = "";
        lexer.next();
        if (lexer.is(Token.OPEN_PARENTHESIS)) {
            int start = lexer.start() + 1;
            value = lexer.slice(start, lexer.skipGroup());
        } else if (lexer.accept(Token.EQUALS)) {
            value = Long.toString(lexer.count("a number", Long.MAX_VALUE));
        }
        return Map.entry(name, value);
    }

    private Map.Entry<String, String> stringAttribute() {
        int location = lexer.start();
        String name = lexer.string();
        return Map.entry(
                name, Vocabulary.checkString(name, lexer.accept(Token.EQUALS) ? lexer.string() : "", location));
    }
}
