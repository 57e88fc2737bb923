package wavesmith.generator.rules;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Finds rules that can never fire, because an earlier one without a condition matches all that they match. */
final class Shadowing {
    /** What each name of the general pattern stands for in the special one. */
    private final Map<String, Object> meanings;

    private Shadowing(Map<String, Object> meanings) {
        this.meanings = new HashMap<>(meanings);
    }

    static void check(List<Rule> rules) {
        for (int i = 0; i < rules.size(); i++) {
            Rule rule = rules.get(i);
            for (Rule earlier : rules.subList(0, i)) {
                if (earlier.isUnconditional() && new Shadowing(Map.of()).covers(earlier.pattern(), rule.pattern())) {
                    throw new IllegalArgumentException("%s: %s can never fire, since %s at %s comes first"
                            .formatted(rule.location(), rule.name(), earlier.name(), earlier.location()));
                }
            }
        }
    }

    private boolean covers(Term general, Term special) {
        Term bare = special.bare();
        return switch (general) {
            case Term.Name(String name) -> bind(name, special);
            case Term.Alias(String name, Term pattern) -> bind(name, special) && covers(pattern, special);
            case Term.Constant(String name) ->
                (bare instanceof Term.Constant || bare instanceof Term.Literal) && (name.isEmpty() || bind(name, bare));
            case Term.Apply apply -> bare instanceof Term.Apply other && coversApplication(apply, other);
            default -> general.equals(bare);
        };
    }

    private boolean coversApplication(Term.Apply general, Term.Apply special) {
        if (!general.operation().equals(special.operation())
                || general.arguments().size() != special.arguments().size()
                || (general.isOnce() && !special.isOnce())) {
            return false;
        }
        boolean coversImmediate = general.bindsImmediate()
                ? bind(general.immediate(), special.immediate())
                : general.immediate().isEmpty() || general.immediate().equals(special.immediate());
        return coversImmediate
                && (coversArguments(general, special, 0)
                        || (general.operation().commutes() && coversArguments(general, special, 1)));
    }

    private boolean coversArguments(Term.Apply general, Term.Apply special, int swap) {
        Shadowing trial = new Shadowing(meanings);
        for (int i = 0; i < general.arguments().size(); i++) {
            if (!trial.covers(general.arguments().get(i), special.arguments().get(i < 2 ? i ^ swap : i))) {
                return false;
            }
        }
        meanings.putAll(trial.meanings);
        return true;
    }

    private boolean bind(String name, Object meaning) {
        Object earlier = name.equals("_") ? null : meanings.putIfAbsent(name, meaning);
        return earlier == null || (earlier.equals(meaning) && isOneValue(meaning));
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
