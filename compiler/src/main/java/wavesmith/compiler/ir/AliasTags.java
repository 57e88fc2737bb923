package wavesmith.compiler.ir;

import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What the input promises about the memory that an access does not touch: LLVM's type-based metadata and alias scopes.
 *
 * @param type what the memory is accessed as; null if it may be anything
 * @param scopes those that the access belongs to
 * @param excluded those whose accesses touch other memory
 */
public record AliasTags(@Nullable MemoryType type, List<AliasScope> scopes, List<AliasScope> excluded) {
    public static final AliasTags NONE = new AliasTags(null, List.of(), List.of());

    /** A type of the source language. Its parent, such as C's char, may stand for it. */
    public static final class MemoryType {
        private final @Nullable MemoryType parent;
        private final MemoryType root;
        private final int depth;

        public MemoryType(@Nullable MemoryType parent) {
            this.parent = parent;
            this.root = parent == null ? this : parent.root;
            this.depth = parent == null ? 0 : parent.depth + 1;
        }

        /** The nearest type that may stand for both; null if they are of different languages or modules. */
        public @Nullable MemoryType commonAncestor(MemoryType other) {
            if (root != other.root) {
                return null;
            }
            MemoryType a = this;
            MemoryType b = other;
            while (a != b) {
                if (a.depth > b.depth) {
                    a = Objects.requireNonNull(a.parent);
                } else {
                    b = Objects.requireNonNull(b.parent);
                }
            }
            return a;
        }
    }

    /** A set of accesses. Each domain makes its promises apart from the others. */
    public static final class AliasScope {
        private final Object domain;
        private boolean isVoid;

        public AliasScope(Object domain) {
            this.domain = domain;
        }

        public Object domain() {
            return domain;
        }

        public boolean isVoid() {
            return isVoid;
        }

        /** For a scope that a loop opens anew in each iteration, since passes mix the accesses of several. */
        public void makeVoid() {
            isVoid = true;
        }
    }

    public boolean hasScopes() {
        return !scopes.isEmpty() || !excluded.isEmpty();
    }

    /** The tags of an access that stands for two. */
    public AliasTags join(AliasTags other) {
        if (equals(other)) {
            return this;
        }
        MemoryType common = type == null || other.type == null ? null : type.commonAncestor(other.type);
        return new AliasTags(
                common,
                scopes.equals(other.scopes) ? scopes : List.of(),
                excluded.equals(other.excluded) ? excluded : List.of());
    }

    /** Written out, because a cold JVM takes many milliseconds to link the generated one. */
    @Override
    public boolean equals(@Nullable Object value) {
        return this == value
                || (value instanceof AliasTags other
                        && type == other.type
                        && scopes.equals(other.scopes)
                        && excluded.equals(other.excluded));
    }

    @Override
    public int hashCode() {
        return scopes.size() * 31 + excluded.size();
    }
}
