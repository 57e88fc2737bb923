package wavesmith.isa.text;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import wavesmith.isa.text.Expression.Constant;
import wavesmith.isa.text.Expression.Operation;
import wavesmith.isa.text.Expression.Reference;

/** Parses expressions, with the precedence of the GNU assembler: the bitwise operators bind tighter than + and -. */
final class ExpressionParser {
    /** Loosest first. */
    private static final List<List<String>> LEVELS = List.of(
            List.of("||"),
            List.of("&&"),
            List.of("==", "!=", "<>", "<=", ">=", "<", ">"),
            List.of("+", "-"),
            List.of("|", "^", "&", "!"),
            List.of("*", "/", "%", "<<", ">>"));

    private static final String OPERATOR_CHARACTERS = "|&=!<>+-^*/%";
    /** Bounds the depth of the tree, and so of every recursion over it. */
    private static final int MOST_OPERATORS = 200;

    private final Cursor in;
    private int operators;

    private ExpressionParser(Cursor in) {
        this.in = in;
    }

    static Expression parse(Cursor in) {
        return new ExpressionParser(in).binary(0);
    }

    /** Parses an expression with no binary operator outside parentheses, as is needed between the bars of |x|. */
    static Expression parseTerm(Cursor in) {
        return new ExpressionParser(in).term();
    }

    private Expression binary(int loosest) {
        Expression left = term();
        while (OPERATOR_CHARACTERS.indexOf(in.peek()) >= 0) {
            String pair = "" + in.peek() + in.peek(1);
            String operator = level(pair) >= 0 ? pair : pair.substring(0, 1);
            int level = level(operator);
            if (level < loosest) {
                break;
            }
            countOperator();
            in.accept(operator);
            left = new Operation(operator, List.of(left, binary(level + 1)));
        }
        return left;
    }

    private static int level(String operator) {
        int level = LEVELS.size() - 1;
        while (level >= 0 && !LEVELS.get(level).contains(operator)) {
            level--;
        }
        return level;
    }

    private Expression term() {
        char next = in.peek();
        if (next == '\'') {
            return new Constant(in.character());
        }
        if ("(+-~!".indexOf(next) < 0) {
            return Cursor.isDigit(next) ? number() : named();
        }
        countOperator();
        in.accept(next);
        Expression inner = next == '(' ? binary(0) : term();
        return switch (next) {
            case '-' -> new Operation("-", List.of(new Constant(0), inner));
            case '~' -> new Operation("^", List.of(new Constant(-1), inner));
            case '!' -> new Operation("not", List.of(inner));
            case '(' -> {
                in.expect(')');
                yield inner;
            }
            default -> inner;
        };
    }

    private Expression number() {
        TextPosition start = in.place();
        String word = in.word().toLowerCase(Locale.ROOT);
        boolean prefixed = word.length() > 2 && (word.startsWith("0x") || word.startsWith("0b"));
        if (!prefixed && (word.endsWith("b") || word.endsWith("f"))) {
            return new Reference(
                    in.symbols.numberedLabel(word.substring(0, word.length() - 1), word.endsWith("f")), "");
        }
        // The suffixes of C's integers come in with its preprocessor's constants.
        while (word.endsWith("l") || word.endsWith("u")) {
            word = word.substring(0, word.length() - 1);
        }
        int radix = prefixed ? (word.charAt(1) == 'x' ? 16 : 2) : word.charAt(0) == '0' ? 8 : 10;
        try {
            return new Constant(Long.parseUnsignedLong(prefixed ? word.substring(2) : word, radix));
        } catch (NumberFormatException _) {
            throw start.error("'" + word + "' is not an integer of at most 64 bits");
        }
    }

    private Expression named() {
        if (in.peek() != '"' && !Cursor.isWordPart(in.peek())) {
            throw in.error("expected an expression");
        }
        if (in.acceptWord(".")) {
            return new Reference(in.symbols.here(), "");
        }
        String name = in.name();
        if (in.accept('(')) {
            countOperator();
            List<Expression> arguments = new ArrayList<>();
            do {
                arguments.add(binary(0));
            } while (in.accept(','));
            in.expect(')');
            return new Operation(name, arguments);
        }
        StringBuilder specifier = new StringBuilder();
        while (in.accept('@')) {
            specifier.append(specifier.isEmpty() ? "" : "@").append(in.word());
        }
        return in.symbols.reference(name, specifier.toString());
    }

    private void countOperator() {
        if (++operators > MOST_OPERATORS) {
            throw in.error("the expression has more than " + MOST_OPERATORS + " operators");
        }
    }
}
