package wavesmith.compiler.opt.address;

import java.util.Objects;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.analysis.Extension;
import wavesmith.compiler.analysis.Induction;
import wavesmith.compiler.analysis.Invariance;
import wavesmith.compiler.analysis.KnownBits;
import wavesmith.compiler.analysis.LikelyDivergence;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Loop;
import wavesmith.compiler.ir.Node;

/** Keeps the work for a sum out of a loop: computes it beforehand if it is invariant, and steps it if it follows counters. */
final class LoopSums {
    private final SumBuilder builder;
    private final Linearity linearity;
    private final KnownBits known;
    private final LikelyDivergence divergence;

    LoopSums(SumBuilder builder, Linearity linearity, KnownBits known, LikelyDivergence divergence) {
        this.builder = builder;
        this.linearity = linearity;
        this.known = known;
        this.divergence = divergence;
    }

    static boolean isInvariant(Summand term, Loop loop) {
        return Invariance.holds(term.value(), loop) && (term.factor() == null || Invariance.holds(term.factor(), loop));
    }

    static boolean isInvariant(LinearSum sum, Loop loop) {
        for (int i = 0; i < sum.size(); i++) {
            if (!isInvariant(sum.term(i), loop)) {
                return false;
            }
        }
        return true;
    }

    /** Whether every iteration adds the same to the sum. */
    boolean canStep(LinearSum sum, Loop loop) {
        for (int i = 0; i < sum.size(); i++) {
            Summand term = counterFirst(sum.term(i), loop);
            boolean steps = extensionOfSteps(term, loop) != null
                    && (term.factor() == null || Invariance.holds(term.factor(), loop));
            if (!steps && !isInvariant(term, loop)) {
                return false;
            }
        }
        return true;
    }

    private static Summand counterFirst(Summand term, Loop loop) {
        return term.factor() != null && Induction.of(term.factor(), loop) != null ? term.swapped() : term;
    }

    /** How to extend the start and the step of a term's counter; null if it has none, or one that may overflow. */
    private @Nullable Extension extensionOfSteps(Summand term, Loop loop) {
        Induction counter = Induction.of(term.value(), loop);
        if (counter == null) {
            return null;
        }
        Extension wanted = term.extension();
        Extension other = wanted == Extension.ZERO ? Extension.SIGN : Extension.ZERO;
        if (linearity.ofArguments(counter.next(), wanted) == wanted) {
            return wanted;
        }
        return known.isNonNegative(counter.phi()) ? linearity.ofArguments(counter.next(), other) : null;
    }

    /** Computes a sum before the loop. This moves the builder. */
    Node hoist(LinearSum sum, Loop loop) {
        for (int i = 0; i < sum.size(); i++) {
            Summand term = sum.term(i);
            Invariance.hoist(term.value(), loop);
            if (term.factor() != null) {
                Invariance.hoist(term.factor(), loop);
            }
        }
        builder.before(loop.preheader().terminator());
        return builder.build(sum);
    }

    /** A new counter that is worth the terms of a sum. This moves the builder. */
    Node step(LinearSum sum, Loop loop) {
        LinearSum start = new LinearSum(sum.type());
        LinearSum step = new LinearSum(sum.type());
        for (int i = 0; i < sum.size(); i++) {
            Summand term = counterFirst(sum.term(i), loop);
            Induction counter = Induction.of(term.value(), loop);
            if (counter == null) {
                start.add(term);
            } else {
                Extension extension = Objects.requireNonNull(extensionOfSteps(term, loop));
                addWith(start, term, counter.start(), extension);
                addWith(step, term, counter.step(), extension);
            }
        }
        Node first = hoist(start, loop);
        Node increment = hoist(step, loop);
        Block header = loop.header();
        int back = loop.contains(header.predecessor(0)) ? 0 : 1;
        Node phi = builder.phi(header, sum.type(), first, first);
        divergence.copy(divergence.holds(increment) ? increment : first, phi);
        builder.before(header.predecessor(back).terminator());
        phi.setArg(back, builder.plus(phi, increment));
        return phi;
    }

    /** Adds a term, with another value in the place of its own. */
    private static void addWith(LinearSum sum, Summand term, Node value, Extension extension) {
        if (!value.isConstant()) {
            sum.add(new Summand(value, extension, term.factor(), term.factorExtension(), term.scale()));
        } else if (term.factor() == null) {
            sum.add(term.scale() * Linearity.valueOf(value, extension));
        } else {
            sum.add(Summand.of(
                    term.factor(), term.factorExtension(), term.scale() * Linearity.valueOf(value, extension)));
        }
    }
}
