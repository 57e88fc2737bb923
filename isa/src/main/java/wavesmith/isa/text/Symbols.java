package wavesmith.isa.text;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import wavesmith.isa.Target;
import wavesmith.isa.object.ObjectUnit.Section;
import wavesmith.isa.object.SymbolNames;
import wavesmith.isa.text.Expression.Constant;
import wavesmith.isa.text.Expression.Operation;
import wavesmith.isa.text.Expression.Reference;

/** The labels and variables of one assembly source, and the values of expressions over them. */
final class Symbols {
    /** Names that start so stay out of the symbol table. */
    static final String TEMPORARY_PREFIX = SymbolNames.TEMPORARY_PREFIX;

    record Location(Section section, long offset) {}

    /**
     * A number, or if {@code symbol} is not empty, that symbol's address plus a number.
     *
     * @param origin the section whose start is subtracted from the address, if any
     */
    record Value(
            String symbol,
            String specifier,
            long number,
            @Nullable Section origin) {
        Value(String symbol, String specifier, long number) {
            this(symbol, specifier, number, null);
        }

        Value plus(long more) {
            return new Value(symbol, specifier, number + more, origin);
        }

        static Value of(long number) {
            return new Value("", "", number);
        }

        boolean isAbsolute() {
            return symbol.isEmpty();
        }
    }

    final AssemblyScope scope;

    private final Target target;
    private final Supplier<Location> current;
    private final Map<String, Location> labels = new LinkedHashMap<>();
    /** The variables that stand for addresses. Those that are numbers are in the scope. */
    private final Map<String, Value> aliases = new HashMap<>();
    /** Variables whose expressions could not be evaluated where they were set. */
    private final Map<String, Expression> deferred = new LinkedHashMap<>();

    private final Map<String, Integer> numberedLabelCounts = new HashMap<>();

    Symbols(Target target, AssemblyScope scope, Supplier<Location> current) {
        this.scope = scope;
        this.target = target;
        this.current = current;
    }

    /** Defines a label at the current location. */
    void define(String name, TextPosition place) {
        defineAt(name, current.get(), place);
    }

    void defineAt(String name, Location location, TextPosition place) {
        if (isVariable(name) || labels.putIfAbsent(name, location) != null) {
            throw place.error("'" + name + "' is already defined");
        }
    }

    /** The name of the next or the last definition of a label that is a number. */
    String numberedLabel(String number, boolean forward) {
        return TEMPORARY_PREFIX + number + " #" + (numberedLabelCounts.getOrDefault(number, 0) + (forward ? 1 : 0));
    }

    /** A label that is a number may be defined again and again. Gives the name of the definition that has been reached. */
    String passNumberedLabel(String number) {
        numberedLabelCounts.merge(number, 1, Integer::sum);
        return numberedLabel(number, false);
    }

    /** The name of a new label at the current location. */
    String here() {
        String name = TEMPORARY_PREFIX + " " + labels.size();
        labels.put(name, current.get());
        return name;
    }

    /** A use of a name. A variable that is a number gives the value that it has now, since it may be set again. */
    Expression reference(String name, String specifier) {
        Long borrowed = isDefined(name) ? null : scope.variables.find(name);
        if (borrowed != null) {
            // From here on it cannot turn out to be a label.
            scope.variables.put(name, borrowed);
            scope.noteDirective();
        }
        Value value = variable(name);
        return value != null && value.isAbsolute() ? new Constant(value.number) : new Reference(name, specifier);
    }

    void set(String name, Expression expression, TextPosition place) {
        if (labels.containsKey(name) || deferred.containsKey(name)) {
            throw place.error("'" + name + "' is already defined");
        }
        Value value = evaluateSoFar(expression, place);
        assign(name, value);
        if (value == null) {
            deferred.put(name, expression);
        }
    }

    private void assign(String name, @Nullable Value value) {
        scope.variables.put(name, value != null && value.isAbsolute() ? value.number : null);
        aliases.remove(name);
        if (value != null && !value.isAbsolute()) {
            aliases.put(name, value);
        }
    }

    private @Nullable Value variable(String name) {
        Long own = scope.variables.own(name);
        Long number = own != null ? own : TargetId.predefined(target, name);
        return number != null ? Value.of(number) : aliases.get(name);
    }

    private boolean isVariable(String name) {
        return variable(name) != null || deferred.containsKey(name);
    }

    boolean isDefined(String name) {
        return labels.containsKey(name) || isVariable(name);
    }

    Map<String, Location> labels() {
        return labels;
    }

    /** Where a label, or a variable that stands for one, is; null if it is neither. */
    @Nullable
    Location locate(String name) {
        Value alias = aliases.get(name);
        Location label = labels.get(alias == null || alias.origin != null ? name : alias.symbol);
        return alias == null || label == null ? label : new Location(label.section, label.offset + alias.number);
    }

    /** The value of an expression that must be a number, and be known by now. */
    long absolute(Expression expression, TextPosition place) {
        Value value = evaluate(expression, place);
        if (!value.isAbsolute()) {
            throw place.error(
                    labels.containsKey(value.symbol) ? "expected a number, not an address" : undefined(value.symbol));
        }
        return value.number;
    }

    static String undefined(String name) {
        int numbered = name.indexOf(" #");
        return "'" + (numbered < 0 ? name : name.substring(TEMPORARY_PREFIX.length(), numbered)) + "' is not defined";
    }

    /** The value of an expression, or null if it names something that is not defined yet. */
    @Nullable
    Value evaluateSoFar(Expression expression, TextPosition place) {
        for (String name : names(expression, new ArrayList<>())) {
            if (!labels.containsKey(name) && variable(name) == null) {
                return null;
            }
        }
        return value(expression, place);
    }

    /** The value of an expression, in which a name that is not defined is an external symbol. */
    Value evaluate(Expression expression, TextPosition place) {
        resolveDeferred(expression, place);
        return value(expression, place);
    }

    /** Evaluates the deferred variables that an expression needs, innermost first, without recursing along their chain. */
    private void resolveDeferred(Expression expression, TextPosition place) {
        if (deferred.isEmpty()) {
            return;
        }
        Deque<String> pending = new ArrayDeque<>(names(expression, new ArrayList<>()));
        Set<String> open = new HashSet<>();
        while (!pending.isEmpty()) {
            String name = pending.peek();
            Expression definition = deferred.get(name);
            if (definition == null) {
                pending.pop();
            } else if (open.add(name)) {
                for (String needed : names(definition, new ArrayList<>())) {
                    if (open.contains(needed) && deferred.containsKey(needed)) {
                        throw place.error("'" + needed + "' is defined in terms of itself");
                    }
                    pending.push(needed);
                }
            } else {
                assign(name, value(definition, place));
                deferred.remove(name);
            }
        }
    }

    private static List<String> names(Expression expression, List<String> names) {
        if (expression instanceof Reference reference) {
            names.add(reference.name());
        } else if (expression instanceof Operation operation) {
            for (Expression argument : operation.arguments()) {
                names(argument, names);
            }
        }
        return names;
    }

    private Value value(Expression expression, TextPosition place) {
        return switch (expression) {
            case Constant constant -> Value.of(constant.value());
            case Reference reference -> {
                Value value =
                        Objects.requireNonNullElse(variable(reference.name()), new Value(reference.name(), "", 0));
                yield reference.specifier().isEmpty()
                        ? value
                        : new Value(value.symbol, reference.specifier(), value.number, value.origin);
            }
            case Operation operation -> {
                List<Value> arguments = new ArrayList<>();
                for (Expression argument : operation.arguments()) {
                    arguments.add(value(argument, place));
                }
                yield apply(operation.operator(), arguments, place);
            }
        };
    }

    private Value apply(String operator, List<Value> arguments, TextPosition place) {
        Value left = arguments.getFirst();
        Value right = arguments.getLast();
        if (operator.equals("+") && (left.isAbsolute() || right.isAbsolute())) {
            return left.isAbsolute() ? right.plus(left.number) : left.plus(right.number);
        }
        if (operator.equals("-") && right.isAbsolute()) {
            return left.plus(-right.number);
        }
        Location end = labels.get(left.symbol);
        Location start = labels.get(right.symbol);
        if (operator.equals("-")
                && start != null
                && !left.isAbsolute()
                && left.origin == null
                && right.origin == null) {
            long number = left.number - start.offset - right.number;
            return end != null && end.section == start.section
                    ? Value.of(end.offset + number)
                    : new Value(left.symbol, left.specifier, number, start.section);
        }
        long[] numbers = new long[arguments.size()];
        for (int i = 0; i < numbers.length; i++) {
            String symbol = arguments.get(i).symbol;
            if (!symbol.isEmpty() && !labels.containsKey(symbol)) {
                throw place.error(undefined(symbol));
            }
            numbers[i] = arguments.get(i).number;
        }
        if (!arguments.stream().allMatch(Value::isAbsolute)) {
            throw place.error("an address can only be offset by a number, or subtracted from one in its section");
        }
        return Value.of(ExpressionOperators.apply(target, operator, numbers, place));
    }
}
