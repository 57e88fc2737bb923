package wavesmith.compiler.opt.address;

import java.util.Objects;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.analysis.Extension;
import wavesmith.compiler.ir.Node;

/** A multiple of a value, or of the product of two. A dword may be extended to a pair first. */
record Summand(Node value, Extension extension, @Nullable Node factor, Extension factorExtension, long scale) {
    static Summand of(Node value, Extension extension, long scale) {
        return new Summand(value, extension, null, Extension.NONE, scale);
    }

    Summand scaledTo(long newScale) {
        return new Summand(value, extension, factor, factorExtension, newScale);
    }

    /** A product with its two values in the other order. */
    Summand swapped() {
        return new Summand(Objects.requireNonNull(factor), factorExtension, value, extension, scale);
    }

    /** Whether the two differ in their scales at most. */
    boolean isLike(Summand other) {
        return value == other.value
                && factor == other.factor
                && extension == other.extension
                && factorExtension == other.factorExtension;
    }
}
