package wavesmith.compiler.text;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import wavesmith.compiler.ir.Type;
import wavesmith.isa.Operand;

/** One line of printed IR, with the readers for its smallest parts. */
final class Words {
    private static final Pattern WORD =
            Pattern.compile("@?\"[^\"]*\"|->|<-(?= )|\\$[a-z]+(\\d+|\\[\\d+:\\d+])|[%@]?[\\w.-]+|\\S");
    private static final Pattern ESCAPE = Pattern.compile("\\\\([0-9a-f]{2})");

    private final String line;
    private final List<String> words;
    private int position;

    Words(String line) {
        this.line = line;
        this.words = WORD.matcher(line).results().map(MatchResult::group).toList();
    }

    /** Empty at the end of the line. */
    String peek() {
        return ahead(0);
    }

    private String ahead(int distance) {
        return position + distance < words.size() ? words.get(position + distance) : "";
    }

    boolean at(String pattern) {
        return peek().matches(pattern);
    }

    String next() {
        if (position == words.size()) {
            throw error("more");
        }
        return words.get(position++);
    }

    boolean accept(String word) {
        boolean isThere = peek().equals(word);
        position += isThere ? 1 : 0;
        return isThere;
    }

    void expect(String word) {
        if (!accept(word)) {
            throw error("'" + word + "'");
        }
    }

    IllegalArgumentException error(String expected) {
        return new IllegalArgumentException("expected " + expected + " at '" + peek() + "' in: " + line);
    }

    long number() {
        String word = next();
        return word.startsWith("0x") ? Long.parseUnsignedLong(word.substring(2), 16) : Long.parseLong(word);
    }

    int integer() {
        return Math.toIntExact(number());
    }

    /** The number after a word, or 0 without that word. */
    int integerAfter(String word) {
        return accept(word) ? integer() : 0;
    }

    <E extends Enum<E>> E constant(Class<E> kind) {
        return Enum.valueOf(kind, next().toUpperCase(Locale.ROOT));
    }

    <E extends Enum<E>> E constantOr(E fallback) {
        for (E value : fallback.getDeclaringClass().getEnumConstants()) {
            if (accept(Spelling.of(value))) {
                return value;
            }
        }
        return fallback;
    }

    int bits(List<String> names) {
        int set = 0;
        while (names.contains(peek()) || at("bit\\d+")) {
            String name = next();
            set |= 1 << (names.contains(name) ? names.indexOf(name) : Integer.parseInt(name.substring(3)));
        }
        return set;
    }

    int addressSpace() {
        return at("\\d+") ? integer() : Spelling.ADDRESS_SPACES.indexOf(next());
    }

    /** A string or the name of a symbol. */
    String text() {
        String bare = next().replaceAll("^@?\"?|\"$", "");
        return ESCAPE.matcher(bare)
                .replaceAll(
                        escape -> Matcher.quoteReplacement(Character.toString(Integer.parseInt(escape.group(1), 16))));
    }

    int register() {
        String[] parts = next().substring(1).split("(?<=[a-z])(?=\\d)|[\\[:\\]]", -1);
        int kind = Spelling.REGISTER_KINDS.indexOf(parts[0]);
        int first = Integer.parseInt(parts[1]);
        return switch (kind) {
            case Operand.SPECIAL -> Operand.special(first);
            case Operand.INLINE -> Operand.inlineCode(first);
            default -> Operand.register(kind, first, parts.length > 2 ? Integer.parseInt(parts[2]) - first + 1 : 1);
        };
    }

    /** Takes the bracket of an immediate, which unlike an array type's has no length and "x" after it. */
    boolean acceptImmediate() {
        return !ahead(2).equals("x") && accept("[");
    }

    /** A brace may also open a node's flags. */
    boolean atType() {
        return at("i\\d+|void|half|bfloat|float|double|ptr|[<\\[]")
                || (at("\\{") && !Spelling.FLAGS.contains(ahead(1)) && !ahead(1).startsWith("bit"));
    }

    Type type() {
        String word = next();
        return switch (word) {
            case "void" -> Type.VOID;
            case "half" -> Type.HALF;
            case "bfloat" -> Type.BFLOAT;
            case "float" -> Type.FLOAT;
            case "double" -> Type.DOUBLE;
            case "ptr" -> pointer();
            case "{" -> struct(false);
            case "<", "[" -> {
                Type type = accept("{") ? struct(true) : sequence(word.equals("<"));
                next();
                yield type;
            }
            default -> Type.integer(Integer.parseInt(word.substring(1)));
        };
    }

    private Type pointer() {
        if (!accept("addrspace")) {
            return Type.pointer(0);
        }
        expect("(");
        Type type = Type.pointer(integer());
        expect(")");
        return type;
    }

    private Type sequence(boolean isVector) {
        long count = number();
        expect("x");
        return isVector ? Type.vector(type(), (int) count) : Type.array(type(), count);
    }

    private Type struct(boolean isPacked) {
        List<Type> fields = new ArrayList<>();
        while (!accept("}")) {
            fields.add(type());
            accept(",");
        }
        return Type.struct(fields, isPacked);
    }
}
