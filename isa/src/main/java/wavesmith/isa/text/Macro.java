package wavesmith.isa.text;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntConsumer;

/** A macro's parameters and lines, and the rules by which arguments are read and put in their places. */
record Macro(String name, List<Parameter> parameters, List<String> body) {
    record Parameter(String name, String fallback, boolean isRequired, boolean takesRest) {}

    /** Spaces part two arguments, unless one of these stands beside them. */
    private static final String OPERATORS = "+-~/*=|^&!<>";

    /** Reads the rest of a {@code .macro} line after the name. */
    static List<Parameter> parameters(Cursor in) {
        List<Parameter> parameters = new ArrayList<>();
        for (in.accept(','); !in.atEnd(); in.accept(',')) {
            TextPosition place = in.place();
            String name = in.name();
            if (!parameters.isEmpty() && parameters.getLast().takesRest) {
                throw place.error("no parameter can follow one that is :vararg");
            }
            if (parameters.stream().anyMatch(earlier -> earlier.name.equals(name))) {
                throw place.error("the macro has two parameters named '" + name + "'");
            }
            int qualifier = in.accept(':') ? in.choice(List.of("req", "vararg"), "req or vararg") : -1;
            parameters.add(new Parameter(name, in.accept('=') ? argument(in) : "", qualifier == 0, qualifier == 1));
        }
        return parameters;
    }

    /** Reads the arguments of a use, by position or by name. */
    Map<String, String> arguments(Cursor in) {
        TextPosition start = in.place();
        Map<String, String> values = new HashMap<>();
        for (int position = 0; !in.atEnd(); position++) {
            Parameter parameter = nextParameter(in, position);
            values.put(parameter.name, parameter.takesRest ? in.until(Cursor.END) : argument(in));
            in.accept(',');
        }
        for (Parameter parameter : parameters) {
            if (values.getOrDefault(parameter.name, "").isEmpty()) {
                if (parameter.isRequired) {
                    throw start.error("the macro '" + name + "' needs a value for '" + parameter.name + "'");
                }
                values.put(parameter.name, parameter.fallback);
            }
        }
        return values;
    }

    private Parameter nextParameter(Cursor in, int position) {
        TextPosition place = in.place();
        int mark = in.mark();
        String word = in.word();
        if (!word.isEmpty() && !in.startsWith("==") && in.accept('=')) {
            return parameters.stream()
                    .filter(parameter -> parameter.name.equals(word))
                    .findFirst()
                    .orElseThrow(() -> place.error("the macro '" + name + "' has no parameter '" + word + "'"));
        }
        in.reset(mark);
        if (position >= parameters.size()) {
            throw place.error("there are too many arguments for the macro '" + name + "'");
        }
        return parameters.get(position);
    }

    /** Takes one argument, which may be empty. Strings lose their quotes. */
    static String argument(Cursor in) {
        TextPosition start = in.place();
        StringBuilder value = new StringBuilder();
        int depth = 0;
        char last = '+';
        while (!in.atEnd()) {
            char next = in.peek();
            boolean isApart = in.followsSpace() && OPERATORS.indexOf(last) < 0 && OPERATORS.indexOf(next) < 0;
            if (depth == 0 && (next == ',' || isApart)) {
                break;
            }
            value.append(depth > 0 && in.followsSpace() ? " " : "");
            if (next == '"') {
                value.append(in.stringAsWritten());
            } else {
                in.accept(next);
                value.append(next);
                depth += next == '(' ? 1 : next == ')' && depth > 0 ? -1 : 0;
            }
            last = next;
        }
        if (depth > 0) {
            throw start.error("the argument has '(' without ')'");
        }
        return value.toString();
    }

    /**
     * Replaces each {@code \name} that has a value, and drops each {@code \()}.
     *
     * @param growth hears of the length of each value before it is put in
     */
    static String substitute(String line, Map<String, String> values, IntConsumer growth) {
        StringBuilder out = new StringBuilder();
        int at = 0;
        for (int slash = line.indexOf('\\'); slash >= 0; slash = line.indexOf('\\', at)) {
            int end = slash + 1;
            while (end < line.length() && Cursor.isWordPart(line.charAt(end))) {
                end++;
            }
            if (end == slash + 1) {
                end = Math.min(line.length(), line.startsWith("()", end) ? end + 2 : end + 1);
            }
            String name = line.substring(slash + 1, end);
            String value = name.equals("()") ? "" : values.getOrDefault(name, "\\" + name);
            growth.accept(value.length());
            out.append(line, at, slash).append(value);
            at = end;
        }
        return at == 0 ? line : out.append(line, at, line.length()).toString();
    }
}
