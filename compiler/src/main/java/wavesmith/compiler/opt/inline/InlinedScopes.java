package wavesmith.compiler.opt.inline;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.analysis.Aliasing;
import wavesmith.compiler.analysis.Origins;
import wavesmith.compiler.ir.AliasTags;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Parameter;

/**
 * Gives the accesses of one inlined body their alias scopes. The callee's own hold for one call, so each copy gets new ones;
 * and what its noalias parameters promised is kept as one more scope for each.
 */
final class InlinedScopes {
    private static final int MAX_SCOPES = 32;

    private final boolean isRepeated;
    private final Map<Object, Object> domains = new HashMap<>();
    private final Map<AliasTags.AliasScope, AliasTags.AliasScope> copies = new HashMap<>();

    /** By the index of a parameter; null for one that promises nothing. */
    private final AliasTags.@Nullable AliasScope[] ofParameters;

    private @Nullable Origins origins;

    /** @param isRepeated whether the call is in a loop, where the promises of one iteration say nothing about another */
    InlinedScopes(Function callee, boolean isRepeated) {

        this.isRepeated = isRepeated;
        this.ofParameters = new AliasTags.AliasScope[callee.parameters().size()];
        for (int i = 0; i < Math.min(ofParameters.length, MAX_SCOPES) && !isRepeated; i++) {
            if (callee.parameters().get(i).is(Parameter.NO_ALIAS)) {
                ofParameters[i] = new AliasTags.AliasScope(ofParameters);
                origins = origins == null ? new Origins(callee) : origins;
            }
        }
    }

    /** The tags for the copy of one of the callee's nodes. */
    AliasTags of(Node node, AliasTags tags) {
        Node pointer = origins == null ? null : Aliasing.pointerOf(node);
        if (!tags.hasScopes() && pointer == null) {
            return tags;
        }
        List<AliasTags.AliasScope> scopes = copiesOf(tags.scopes());
        List<AliasTags.AliasScope> excluded = copiesOf(tags.excluded());
        if (pointer != null) {
            addPromises(Objects.requireNonNull(origins).rootOf(pointer), scopes, excluded);
        }
        return new AliasTags(tags.type(), scopes, excluded);
    }

    private List<AliasTags.AliasScope> copiesOf(List<AliasTags.AliasScope> scopes) {
        List<AliasTags.AliasScope> copied = new ArrayList<>();
        for (int i = 0; i < scopes.size() && scopes.size() <= MAX_SCOPES && !isRepeated; i++) {
            copied.add(copyOf(scopes.get(i)));
        }
        return copied;
    }

    private AliasTags.AliasScope copyOf(AliasTags.AliasScope scope) {
        AliasTags.AliasScope copy = copies.get(scope);
        if (copy == null) {
            domains.putIfAbsent(scope.domain(), new Object());
            copy = new AliasTags.AliasScope(Objects.requireNonNull(domains.get(scope.domain())));
            if (scope.isVoid()) {
                copy.makeVoid();
            }
            copies.put(scope, copy);
        }
        return copy;
    }

    /** A pointer of unknown origin may have been derived from any parameter. */
    private void addPromises(Node root, List<AliasTags.AliasScope> scopes, List<AliasTags.AliasScope> excluded) {
        boolean isKnown = root.is(Op.PARAM) || root.is(Op.GLOBAL) || root.is(Op.ALLOCA);
        for (int i = 0; isKnown && i < ofParameters.length; i++) {
            AliasTags.AliasScope scope = ofParameters[i];
            if (scope != null) {
                (root.is(Op.PARAM) && root.immediate() == i ? scopes : excluded).add(scope);
            }
        }
    }

    /** Whether parameters make promises. These reach only the accesses that can be traced to them when the body is copied. */
    static boolean areMadeFor(Function callee) {
        return callee.parameters().stream().anyMatch(parameter -> parameter.is(Parameter.NO_ALIAS));
    }
}
