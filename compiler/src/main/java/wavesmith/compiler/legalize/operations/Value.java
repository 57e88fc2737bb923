package wavesmith.compiler.legalize.operations;

import java.util.Objects;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Type;

/**
 * What has become of a source value. A vector has up to three views, which {@link Values} derives from one another when
 * they are first asked for, so that a vector which is only moved is never taken apart.
 */
public final class Value {
    public final Type type;

    /** The source node before which further views are made, so that they reach every user. */
    final Node definition;

    /** A scalar, or all bits of a vector in one node. */
    @Nullable
    Node whole;

    /** A vector's bits as they lie in memory, a dword each. */
    Node @Nullable [] words;

    /** A vector's elements, each held like a scalar. */
    Node @Nullable [] elements;

    /** The members of an array or struct. */
    Value @Nullable [] members;

    Value(Type type, Node definition) {
        this.type = type;
        this.definition = definition;
    }

    public Value[] members() {
        return Objects.requireNonNull(members);
    }

    /** Whether a type is a vector whose elements share dwords evenly. */
    public static boolean isPacked(Type type) {
        return type.isVector() && (type.scalar().bits() == 8 || type.scalar().bits() == 16);
    }
}
