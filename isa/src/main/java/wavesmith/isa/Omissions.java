package wavesmith.isa;

import java.util.BitSet;
import java.util.Collection;
import java.util.EnumSet;
import java.util.Set;

/** The {@link Extension}s that a target has been told to do without, and what it lacks for that. Immutable. */
final class Omissions {
    static final Omissions NONE = new Omissions(Set.of());

    final Set<Extension> extensions;
    /** As a set of {@link Feature#bit}s. */
    final long features;

    private final BitSet opcodes = new BitSet();

    private Omissions(Set<Extension> extensions) {
        this.extensions = extensions;
        long lacking = 0;
        for (Extension extension : extensions) {
            lacking |= extension.features;
            extension.opcodes().forEach(opcode -> opcodes.set(opcode.id()));
        }
        features = lacking;
    }

    Omissions and(Collection<Extension> more) {
        if (extensions.containsAll(more)) {
            return this;
        }
        Set<Extension> all = EnumSet.copyOf(more);
        all.addAll(extensions);
        return new Omissions(all);
    }

    boolean covers(Opcode opcode) {
        return opcodes.get(opcode.id());
    }
}
