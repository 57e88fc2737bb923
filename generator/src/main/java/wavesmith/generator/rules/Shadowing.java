package wavesmith.generator.rules;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Finds rules that can never fire, because an earlier one without a condition matches all that they match. */
final class Shadowing {
    private Shadowing() {}

    static void check(List<Rule> rules) {
        for (int i = 0; i < rules.size(); i++) {
            Rule rule = rules.get(i);
            for (Rule earlier : rules.subList(0, i)) {
                if (earlier.isUnconditional()
                        && earlier.pattern().operation().equals(rule.pattern().operation())
                        && matches(earlier.pattern(), rule.pattern(), Map.of())
                                .findAny()
                                .isPresent()) {
                    throw new IllegalArgumentException("%s: %s can never fire, since %s at %s comes first"
                            .formatted(rule.location(), rule.name(), earlier.name(), earlier.location()));
                }
            }
        }
    }

    /** Each way in which a general pattern matches a special one, as what its names then stand for. */
    private static Stream<Map<String, Object>> matches(Term general, Term special, Map<String, Object> names) {
        Term bare = special.bare();
        return switch (general) {
            case Term.Name(String name) -> bind(name, special, names);
            case Term.Alias(String name, Term pattern) ->
                bind(name, special, names).flatMap(more -> matches(pattern, special, more));
            case Term.Constant(String name)
            when bare instanceof Term.Constant || bare instanceof Term.Literal -> bind(name, bare, names);
            case Term.Apply apply when bare instanceof Term.Apply other -> matchApplication(apply, other, names);
            default -> general.equals(bare) ? Stream.of(names) : Stream.empty();
        };
    }

    private static Stream<Map<String, Object>> matchApplication(
            Term.Apply general, Term.Apply special, Map<String, Object> names) {
        boolean testsImmediate =
                !general.bindsImmediate() && !general.immediate().isEmpty();
        if (!general.operation().equals(special.operation())
                || general.arguments().size() != special.arguments().size()
                || (general.isOnce() && !special.isOnce())
                || (testsImmediate && !general.immediate().equals(special.immediate()))) {
            return Stream.empty();
        }
        return bind(general.bindsImmediate() ? general.immediate() : "", special.immediate(), names)
                .flatMap(more -> Stream.concat(
                        matchArguments(general, special, 0, more),
                        general.operation().commutes() ? matchArguments(general, special, 1, more) : Stream.empty()));
    }

    private static Stream<Map<String, Object>> matchArguments(
            Term.Apply general, Term.Apply special, int swap, Map<String, Object> names) {
        Stream<Map<String, Object>> ways = Stream.of(names);
        for (int i = 0; i < general.arguments().size(); i++) {
            Term argument = general.arguments().get(i);
            Term other = special.arguments().get(i < 2 ? i ^ swap : i);
            ways = ways.flatMap(more -> matches(argument, other, more));
        }
        return ways;
    }

    private static Stream<Map<String, Object>> bind(String name, Object meaning, Map<String, Object> names) {
        Map<String, Object> more = new HashMap<>(names);
        Object earlier = name.isEmpty() || name.equals("_") ? null : more.putIfAbsent(name, meaning);
        return earlier == null || (earlier.equals(meaning) && isOneValue(meaning)) ? Stream.of(more) : Stream.empty();
    }

    /** Whether two occurrences in a pattern must be the same node or number. */
    private static boolean isOneValue(Object meaning) {
        return switch (meaning) {
            case Term.Name(String name) -> !name.equals("_");
            case Term.Constant(String name) -> !name.isEmpty();
            case String immediate -> !immediate.isEmpty();
            default -> meaning instanceof Term.Literal;
        };
    }
}
