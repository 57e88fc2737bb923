package wavesmith.isa.text;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Hands out the statements of a text that make code or data. It deals with the rest itself: labels, variables,
 * conditionals, repetitions and macros.
 */
final class Preprocessor {
    private static final int DEEPEST = 256;
    private static final Set<String> REPETITIONS = Set.of(".rept", ".rep", ".irp", ".irpc");

    /** Lines that are handed out a number of times, each time with other values in them. */
    private static final class Expansion {
        final List<String> body;
        final int rounds;
        final IntFunction<Map<String, String>> valuesOfRound;
        /** Where it was asked for. */
        final TextPosition place;
        /** The number of the body's first line, or 0 if that is in another text. */
        final int firstLine;

        final int conditionalDepth;
        Map<String, String> values = Map.of();
        int next;

        Expansion(
                List<String> body,
                int rounds,
                IntFunction<Map<String, String>> valuesOfRound,
                TextPosition place,
                int firstLine,
                int conditionalDepth) {
            this.body = body;
            this.rounds = rounds;
            this.valuesOfRound = valuesOfRound;
            this.place = place;
            this.firstLine = firstLine;
            this.conditionalDepth = conditionalDepth;
        }
    }

    private final SourceLines source;
    private final Symbols symbols;
    private final AssemblyScope scope;
    private final BiConsumer<String, TextPosition> defineLabel;
    private final Conditionals conditionals = new Conditionals();
    private final Deque<Expansion> expansions = new ArrayDeque<>(0);

    /** Where the bodies of the macros that this text defines start. */
    private final Map<String, Integer> firstLines = new HashMap<>();

    private int line;

    Preprocessor(String text, Symbols symbols, BiConsumer<String, TextPosition> defineLabel) {
        this.source = new SourceLines(text);
        this.symbols = symbols;
        this.scope = symbols.scope;
        this.defineLabel = defineLabel;
    }

    /** The end of what has been read. */
    TextPosition place() {
        return new TextPosition(Math.max(source.number(), 1), 1);
    }

    /** The next instruction or directive, or null at the end. */
    @Nullable
    Cursor next() {
        for (String text = nextLine(false); text != null; text = nextLine(false)) {
            Cursor in = new Cursor(text, line, symbols);
            if (!conditionals.isSkipping()) {
                SourceLines.labels(in, defineLabel);
            }
            int mark = in.mark();
            if (!in.atEnd() && !run(in)) {
                in.reset(mark);
                return in;
            }
        }
        conditionals.expectClosed();
        return null;
    }

    /** Carries out the rest of the text for the sake of its definitions. */
    void skipAll() {
        while (next() != null) {
            // Instructions and data define nothing.
        }
    }

    /**
     * The next line, in which nothing is carried out; null at the end.
     *
     * @param keepsComments for blocks that have a syntax of their own
     */
    @Nullable
    String nextLine(boolean keepsComments) {
        while (!expansions.isEmpty()) {
            Expansion top = expansions.element();
            if (top.next < top.rounds * top.body.size()) {
                int index = top.next % top.body.size();
                top.values = index == 0 ? top.valuesOfRound.apply(top.next / top.body.size()) : top.values;
                top.next++;
                line = top.firstLine == 0 ? top.place.line() : top.firstLine + index;
                String text = top.body.get(index);
                scope.spend(0, text.length(), top.place);
                return Macro.substitute(text, top.values, length -> scope.spend(0, length, top.place));
            }
            expansions.pop();
        }
        line = source.number() + 1;
        return !source.hasNext() ? null : keepsComments ? source.nextVerbatim() : source.next();
    }

    /** Carries out a statement, or gives false if it is the caller's. */
    private boolean run(Cursor in) {
        TextPosition start = in.place();
        String word = in.word();
        String directive = word.startsWith(".") ? word.toLowerCase(Locale.ROOT) : "";
        boolean assigns = !word.isEmpty() && in.peek() == '=';
        if ((!assigns && conditionals.run(directive, in, start)) || conditionals.isSkipping()) {
            scope.noteDirective();
            return true;
        }
        Macro macro = scope.macros.find(word);
        if (assigns) {
            in.expect('=');
            symbols.set(word, ExpressionParser.parse(in), start);
        } else if (macro != null) {
            use(macro, in, start);
        } else if (!directive(directive, in, start)) {
            return false;
        }
        in.expectEnd();
        scope.noteDirective();
        return true;
    }

    private boolean directive(String name, Cursor in, TextPosition start) {
        switch (name) {
            case ".set", ".equ", ".equiv" -> assign(in, name.equals(".equiv"));
            case ".macro" -> define(in, start);
            case ".purgem" -> {
                String macro = in.name();
                if (!scope.macros.remove(macro)) {
                    throw start.error("the macro '" + macro + "' is not defined");
                }
            }
            case ".exitm" -> {
                if (expansions.isEmpty()) {
                    throw start.error(".exitm stands outside of any macro");
                }
                conditionals.abandon(expansions.pop().conditionalDepth);
            }
            case ".rept", ".rep" -> repeat(in.integer(0, Integer.MAX_VALUE), round -> Map.of("+", "" + round), start);
            case ".irp", ".irpc" -> iterate(in, name.equals(".irpc"), start);
            case ".endr", ".endm", ".endmacro" -> throw start.error(name + " closes nothing");
            case ".err", ".error" -> throw start.error(in.atEnd() ? name + " was reached" : in.string());
            case ".warning", ".print" -> in.until(Cursor.END);
            default -> {
                return false;
            }
        }
        return true;
    }

    private void assign(Cursor in, boolean mustBeNew) {
        TextPosition place = in.place();
        String name = in.name();
        in.expect(',');
        if (mustBeNew && symbols.isDefined(name)) {
            throw place.error("'" + name + "' is already defined");
        }
        symbols.set(name, ExpressionParser.parse(in), place);
    }

    /** The same definition may come again, since inlining and unrolling copy statements. */
    private void define(Cursor in, TextPosition start) {
        String name = in.name();
        Macro macro =
                new Macro(name, Macro.parameters(in), body(Set.of(".macro"), List.of(".endm", ".endmacro"), start));
        Macro earlier = scope.macros.own(name);
        scope.macros.put(name, macro);
        if (earlier != null && !earlier.equals(macro) && !scope.isSurvey()) {
            throw start.error("the macro '" + name + "' is already defined");
        }
        firstLines.put(name, firstLineAfter(start, macro.body()));
    }

    private void use(Macro macro, Cursor in, TextPosition start) {
        Map<String, String> values = macro.arguments(in);
        values.put("@", "" + scope.countExpansion(""));
        values.put("+", "" + scope.countExpansion(macro.name()));
        expand(macro.body(), 1, _ -> values, start, firstLines.getOrDefault(macro.name(), 0));
    }

    private void iterate(Cursor in, boolean overCharacters, TextPosition start) {
        String name = in.name();
        in.expect(',');
        List<String> values = new ArrayList<>();
        if (overCharacters) {
            Macro.argument(in).chars().forEach(character -> values.add(Character.toString(character)));
        }
        while (!overCharacters && !in.atEnd()) {
            values.add(Macro.argument(in));
            in.accept(',');
        }
        repeat(values.size(), round -> Map.of(name, values.get(round)), start);
    }

    private void repeat(int rounds, IntFunction<Map<String, String>> values, TextPosition start) {
        List<String> body = body(REPETITIONS, List.of(".endr"), start);
        expand(body, rounds, values, start, firstLineAfter(start, body));
    }

    /** The lines of a macro from another text all have the number of its use. */
    private int firstLineAfter(TextPosition opening, List<String> body) {
        return line == opening.line() + body.size() + 1 ? opening.line() + 1 : 0;
    }

    private void expand(
            List<String> body, int rounds, IntFunction<Map<String, String>> values, TextPosition start, int firstLine) {
        if (expansions.size() == DEEPEST) {
            throw start.error("macros and repetitions are nested more than " + DEEPEST + " deep");
        }
        scope.spend((long) rounds * body.size(), 0, start);
        expansions.push(new Expansion(body, rounds, values, start, firstLine, conditionals.depth()));
    }

    /** Takes the lines up to the directive that closes a block. */
    private List<String> body(Set<String> openings, List<String> closings, TextPosition start) {
        List<String> body = new ArrayList<>();
        int depth = 0;
        for (String text = nextLine(false); text != null; text = nextLine(false)) {
            String word = new Cursor(text, line, symbols).word().toLowerCase(Locale.ROOT);
            depth += openings.contains(word) ? 1 : closings.contains(word) ? -1 : 0;
            if (depth < 0) {
                return body;
            }
            body.add(text);
        }
        throw start.error("the block has no " + closings.getFirst());
    }
}
