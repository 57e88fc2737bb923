package wavesmith.generator.rules;

/**
 * A rewrite, after its alternatives have been expanded.
 *
 * @param location the file and line
 * @param method the name of the generated method that tries it
 * @param condition Java; empty if the rule always applies
 * @param text the rule as written, without its name
 */
public record Rule(
        String location, String name, String method, Term.Apply pattern, String condition, Term result, String text) {
    /** Whether the rule fires on everything that its pattern matches. */
    boolean isUnconditional() {
        return condition.isEmpty() && !(result instanceof Term.Call);
    }
}
