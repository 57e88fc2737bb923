package wavesmith.isa;

import java.util.BitSet;
import java.util.Collection;
import java.util.EnumSet;
import java.util.Set;

/** The {@link IsaExtension}s that a target has been told to do without, and what it lacks for that. Immutable. */
final class Omissions {
    static final Omissions NONE = new Omissions(Set.of());

    final Set<IsaExtension> extensions;
    /** As a set of {@link Feature#bit}s. */
    final long features;

    private final BitSet opcodes = new BitSet();

    private Omissions(Set<IsaExtension> extensions) {
        this.extensions = extensions;
        long lacking = 0;
        for (IsaExtension extension : extensions) {
            lacking |= extension.features;
            extension.opcodes().forEach(opcode -> opcodes.set(opcode.id()));
        }
        features = lacking;
    }

    Omissions and(Collection<IsaExtension> more) {
        if (extensions.containsAll(more)) {
            return this;
        }
        Set<IsaExtension> all = EnumSet.copyOf(more);
        all.addAll(extensions);
        return new Omissions(all);
    }

    boolean covers(Opcode opcode) {
        return opcodes.get(opcode.id());
    }
}
