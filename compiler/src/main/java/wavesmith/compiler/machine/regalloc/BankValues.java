package wavesmith.compiler.machine.regalloc;

import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;

/**
 * The things that get a register: one <em>value</em> for each dword that a node of the bank defines, numbered in order
 * of definition. The dwords of a node are consecutive values, and an extract only names some of them.
 */
final class BankValues {
    static final int NONE = 0;

    private int count = 1;
    private int[] firstOfNode;
    private int[] definitions;
    private int[] aliases;
    private int[] origins;
    private @Nullable Node[] sources;
    private byte[] sourceDwords;

    BankValues(int nodes, int expected) {
        firstOfNode = new int[nodes + 16];
        int capacity = expected + expected / 8 + 16;
        definitions = new int[capacity];
        aliases = new int[capacity];
        origins = new int[capacity];
        sources = new Node[capacity];
        sourceDwords = new byte[capacity];
    }

    /** One more than the highest value. */
    int count() {
        return count;
    }

    /** Makes the values of a node that a step defines, and gives the first. */
    int define(Node node, int width, int step) {
        if (count + width > definitions.length) {
            int capacity = 2 * (count + width);
            definitions = Arrays.copyOf(definitions, capacity);
            aliases = Arrays.copyOf(aliases, capacity);
            origins = Arrays.copyOf(origins, capacity);
            sources = Arrays.copyOf(sources, capacity);
            sourceDwords = Arrays.copyOf(sourceDwords, capacity);
        }
        int first = count;
        for (; count < first + width; count++) {
            definitions[count] = step;
            aliases[count] = count;
            origins[count] = count;
        }
        name(node, first);
        return first;
    }

    /** Lets a node stand for the values from {@code first} on. */
    void name(Node node, int first) {
        if (node.id() >= firstOfNode.length) {
            firstOfNode = Arrays.copyOf(firstOfNode, 2 * node.id());
        }
        firstOfNode[node.id()] = first;
    }

    /** The first value of a node; none if it floats or belongs to another bank. */
    int first(Node node) {
        return node.id() < firstOfNode.length ? firstOfNode[node.id()] : NONE;
    }

    /** The step that defines a value. */
    int definition(int value) {
        return definitions[value];
    }

    void setCopy(int value, int original, int step) {
        definitions[value] = step;
        origins[value] = origins[original];
    }

    /** Whether two values hold the same bits, because copies lead from one definition to both. */
    boolean areEqual(int first, int second) {
        return origins[first] == origins[second];
    }

    /** Records that a value is a copy of one dword of something outside the bank. */
    void setSource(int value, Node source, int dword, int step) {
        definitions[value] = step;
        sources[value] = source;
        sourceDwords[value] = (byte) dword;
    }

    Node source(int value) {
        return Objects.requireNonNull(sources[value]);
    }

    int sourceDword(int value) {
        return sourceDwords[value];
    }

    /** Whether the value can be made again anywhere, so that it never needs a spill slot. */
    boolean isConstant(int value) {
        Node source = sources[value];
        return source != null && (source.is(Op.CONST) || source.is(Op.UNDEF));
    }

    /** The dword of a value whose source is a constant, zero-extended. True is all lanes. */
    long constantBits(int value) {
        Node constant = source(value);
        long bits = constant.type().isBool() ? -constant.immediate() : constant.immediate();
        return bits >>> (32 * sourceDword(value)) & 0xffff_ffffL;
    }

    /** Does away with a copy: from now on the original stands for it. */
    void alias(int copy, int original) {
        aliases[copy] = original;
    }

    /** The value itself, or the original that stands for it. */
    int resolve(int value) {
        return aliases[value];
    }
}
