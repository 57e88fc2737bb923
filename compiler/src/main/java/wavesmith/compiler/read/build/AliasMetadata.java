package wavesmith.compiler.read.build;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.Access;
import wavesmith.compiler.ir.AliasTags;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;

/** Turns the nodes that !tbaa, !alias.scope and !noalias name into {@link AliasTags}, each node once for its module. */
public final class AliasMetadata {
    /** Also ends a chain of parents that is a circle. */
    private static final int MAX_DEPTH = 32;

    /** Longer lists would make each comparison slow. */
    private static final int MAX_SCOPES = 32;

    private final IdentityHashMap<Metadata, AliasTags> typeTags = new IdentityHashMap<>();
    private final Map<AliasTags.@Nullable MemoryType, Map<String, AliasTags.MemoryType>> children = new HashMap<>();
    private final IdentityHashMap<Metadata, List<AliasTags.AliasScope>> lists = new IdentityHashMap<>();
    private final IdentityHashMap<Metadata, AliasTags.AliasScope> scopes = new IdentityHashMap<>();
    private final Map<Object, Object> domains = new HashMap<>();

    public static boolean isKind(Keyword kind) {
        return kind == Keyword.TBAA || kind == Keyword.ALIAS_SCOPE || kind == Keyword.NOALIAS;
    }

    public void apply(Node node, Keyword kind, Metadata value) {
        boolean matters = node.detail() instanceof Access access
                ? !access.is(Access.INVARIANT)
                : node.is(Op.INTRINSIC) && node.has(Flags.READS);
        if (matters) {
            Function function = node.block().function();
            function.setTags(node, with(function.tagsOf(node), kind, value));
        }
    }

    private AliasTags with(AliasTags tags, Keyword kind, Metadata value) {
        if (kind == Keyword.TBAA) {
            AliasTags typed = typeTag(value);
            return tags.hasScopes() ? new AliasTags(typed.type(), tags.scopes(), tags.excluded()) : typed;
        }
        List<AliasTags.AliasScope> list = scopeList(value);
        if (list.size() > MAX_SCOPES) {
            return tags;
        }
        return kind == Keyword.NOALIAS
                ? new AliasTags(tags.type(), tags.scopes(), list)
                : new AliasTags(tags.type(), list, tags.excluded());
    }

    /** A tag holds the enclosing type, the accessed one and an offset. Only the second is used. */
    private AliasTags typeTag(Metadata tag) {
        AliasTags tags = typeTags.get(tag);
        if (tags == null) {
            Metadata accessed = tag.operand(0) instanceof Metadata.Text ? tag : tag.operand(1);
            tags = new AliasTags(type(accessed, MAX_DEPTH), List.of(), List.of());
            typeTags.put(tag, tags);
        }
        return tags;
    }

    /** A scalar type has a name and, unless it is the root, a parent. Null for any other node. */
    private AliasTags.@Nullable MemoryType type(Metadata node, int depth) {
        List<Metadata> operands = node.operands();
        if (depth == 0
                || operands.isEmpty()
                || operands.size() > 3
                || !(operands.getFirst() instanceof Metadata.Text name)) {
            return null;
        }
        AliasTags.MemoryType parent = operands.size() == 1 ? null : type(operands.get(1), depth - 1);
        if (parent == null && operands.size() > 1) {
            return null;
        }
        children.putIfAbsent(parent, new HashMap<>());
        Map<String, AliasTags.MemoryType> named = Objects.requireNonNull(children.get(parent));
        named.putIfAbsent(name.text(), new AliasTags.MemoryType(parent));
        return named.get(name.text());
    }

    public List<AliasTags.AliasScope> scopeList(Metadata node) {
        List<AliasTags.AliasScope> list = lists.get(node);
        if (list == null) {
            list = new ArrayList<>();
            for (Metadata scope : node.operands()) {
                list.add(scope(scope));
            }
            lists.put(node, list);
        }
        return list;
    }

    /** A scope holds its name and its domain. The name of either is a string, or else the node itself. */
    private AliasTags.AliasScope scope(Metadata node) {
        AliasTags.AliasScope scope = scopes.get(node);
        if (scope == null) {
            Metadata domain = node.operand(1);
            Object name = domain.operand(0) instanceof Metadata.Text text ? text.text() : domain;
            domains.putIfAbsent(name, new Object());
            scope = new AliasTags.AliasScope(Objects.requireNonNull(domains.get(name)));
            scopes.put(node, scope);
        }
        return scope;
    }
}
