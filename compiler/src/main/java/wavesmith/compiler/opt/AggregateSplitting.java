package wavesmith.compiler.opt;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.analysis.DeadCode;
import wavesmith.compiler.ir.Builder;
import wavesmith.compiler.ir.Detail;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Type;

/**
 * Takes the members of structs and arrays from where they were put in, through phis and selects, so that each is a value of
 * its own. Only members that are taken out get phis. Front ends such as Triton pass hundreds of values around in one struct,
 * so a chain of insertions is walked once for all of them.
 */
final class AggregateSplitting {
    /** VectorLanes beyond these are left to the legalizer, so that a huge array needs no table. */
    private static final int MAX_MEMBERS = 4096;

    /** A search that ends within so many insertions needs no table either. */
    private static final int SHORT_CHAIN = 4;

    /**
     * @param insertions by member, the last insertion of the chain that touches it
     * @param start the aggregate that the chain starts from
     */
    private record Chain(@Nullable Node[] insertions, Node start) {}

    private final Builder builder;
    private final List<Node> extractions;
    private final Map<Node, Chain> chains = new HashMap<>();
    private final Map<Node, @Nullable Node[]> memberPhis = new HashMap<>();

    private AggregateSplitting(Function function, List<Node> extractions) {
        this.builder = new Builder(function);
        this.extractions = extractions;
    }

    /** Control flow must be in normal form. */
    static void run(Function function) {
        List<Node> extractions = function.find(Op.EXTRACTVALUE);
        if (!extractions.isEmpty() && new AggregateSplitting(function, extractions).replaceAll()) {
            DeadCode.remove(function);
        }
    }

    private boolean replaceAll() {
        boolean hasChanged = false;
        for (int i = 0; i < extractions.size(); i++) {
            Node extraction = extractions.get(i);
            int[] path = pathOf(extraction);
            Node whole = extraction.arg(0);
            Node member = whole.type().count() > MAX_MEMBERS ? null : member(whole, path[0], extraction);
            if (member != null) {
                builder.before(extraction);
                extraction.replaceWith(path.length == 1 ? member : extract(member, extraction.type(), tail(path)));
                hasChanged = true;
            }
        }
        return hasChanged;
    }

    /** Null if nothing is known of how the whole was made. */
    private @Nullable Node member(Node whole, int index, Node user) {
        Type type = whole.type().member(index);
        builder.before(user);
        return switch (whole.op()) {
            case AGGREGATE -> whole.arg(index);
            case UNDEF -> builder.function().undef(type);
            case INSERTVALUE -> inserted(lastInsertion(whole, index), index, type);
            case PHI -> memberPhi(whole, index, type);
            case SELECT ->
                builder.add(
                        Op.SELECT,
                        type,
                        0,
                        whole.arg(0),
                        extract(whole.arg(1), type, index),
                        extract(whole.arg(2), type, index));
            default -> null;
        };
    }

    private Node inserted(Node source, int index, Type type) {
        if (!source.is(Op.INSERTVALUE)) {
            return extract(source.current(), type, index);
        }
        int[] path = pathOf(source);
        return path.length == 1
                ? source.arg(1)
                : builder.withDetail(
                        Op.INSERTVALUE,
                        type,
                        new Detail.Indices(tail(path)),
                        extract(source.arg(0), type, index),
                        source.arg(1));
    }

    /** The start of the chain, if none of it touches the member. */
    private Node lastInsertion(Node head, int index) {
        Node link = head;
        for (int step = 0; step < SHORT_CHAIN; step++) {
            if (!link.is(Op.INSERTVALUE) || pathOf(link)[0] == index) {
                return link;
            }
            link = link.arg(0);
        }
        Chain chain = chains.computeIfAbsent(head, AggregateSplitting::chainOf);
        return Objects.requireNonNullElse(chain.insertions[index], chain.start);
    }

    private static Chain chainOf(Node head) {
        @Nullable Node[] insertions = new Node[(int) head.type().count()];
        Node link = head;
        for (int left = insertions.length; left > 0 && link.is(Op.INSERTVALUE); link = link.arg(0)) {
            if (insertions[pathOf(link)[0]] == null) {
                insertions[pathOf(link)[0]] = link;
                left--;
            }
        }
        return new Chain(insertions, link);
    }

    private Node memberPhi(Node whole, int index, Type type) {
        @Nullable
        Node[] phis = memberPhis.computeIfAbsent(
                whole, _ -> new Node[(int) whole.type().count()]);
        Node phi = phis[index];
        if (phi == null) {
            Node[] arguments = new Node[whole.argCount()];
            for (int i = 0; i < arguments.length; i++) {
                builder.before(whole.block().predecessor(i).terminator());
                arguments[i] = extract(whole.arg(i), type, index);
            }
            builder.before(whole);
            phi = builder.add(Op.PHI, type, 0, arguments);
            phis[index] = phi;
        }
        return phi;
    }

    private Node extract(Node whole, Type type, int... path) {
        Node extraction = builder.withDetail(Op.EXTRACTVALUE, type, new Detail.Indices(path), whole);
        extractions.add(extraction);
        return extraction;
    }

    private static int[] pathOf(Node node) {
        return node.detail(Detail.Indices.class).values();
    }

    private static int[] tail(int[] path) {
        return Arrays.copyOfRange(path, 1, path.length);
    }
}
