package wavesmith.generator.rules;

import java.util.List;

/** One side of a rule, or a part of it: a tree of operations with names and constants for leaves. */
public sealed interface Term {
    /** Any node. The same name twice is the same node; the name {@code _} binds nothing. */
    record Name(String name) implements Term {}

    /** The constant with these bits. */
    record Literal(long bits) implements Term {}

    /** In a pattern, any constant, whose bits get the name unless it is empty. In a result, Java that gives bits. */
    record Constant(String text) implements Term {}

    /** A pattern whose node also gets a name. */
    record Alias(String name, Term pattern) implements Term {}

    /** Java that gives a node. As a whole result it may give null, and then the rule does not apply. */
    record Call(String java) implements Term {}

    /**
     * An operation with its arguments.
     *
     * @param isOnce whether the node must have a single use
     * @param immediate a name to bind or Java that gives a value; empty if there is none, like {@code modifiers}
     */
    record Apply(RuleOperation operation, boolean isOnce, String immediate, String modifiers, List<Term> arguments)
            implements Term {
        /** Whether, in a pattern, the immediate gets a name rather than being tested. */
        public boolean bindsImmediate() {
            return immediate.matches("[a-z]\\w*");
        }
    }

    /** This term without the names that {@link Alias} gives it. */
    default Term bare() {
        return this instanceof Alias alias ? alias.pattern().bare() : this;
    }
}
