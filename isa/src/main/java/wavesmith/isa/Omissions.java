package wavesmith.isa;

import java.util.BitSet;
import java.util.Collection;
import java.util.EnumSet;
import java.util.Set;

/** The {@link IsaExtension}s that a target has been told to do without, and what it lacks for that. Immutable. */
final class Omissions {
    static final Omissions NONE = new Omissions(Set.of());

    final Set<IsaExtension> extensions;
    final FeatureSet features;

    private final BitSet opcodes = new BitSet();

    private Omissions(Set<IsaExtension> extensions) {
        this.extensions = extensions;
        FeatureSet lacking = FeatureSet.NONE;
        for (IsaExtension extension : extensions) {
            lacking = lacking.with(extension.features);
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
