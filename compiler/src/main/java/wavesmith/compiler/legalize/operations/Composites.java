package wavesmith.compiler.legalize.operations;

import wavesmith.compiler.ir.Detail;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Predicate;
import wavesmith.compiler.ir.Type;

/** Lowers the operations that only move values, and parts of vectors and aggregates, about. */
public final class Composites {
    private final SizedBuilder code;
    private final Values values;
    private final IndexedMoves indexed;

    public Composites(SizedBuilder code, Values values) {
        this.code = code;
        this.values = values;
        this.indexed = new IndexedMoves(code);
    }

    public void lower(Node node) {
        if (node.is(Op.SELECT) && Values.isScalar(node.type())) {
            values.define(
                    node,
                    code.select(values.scalar(node.arg(0)), values.scalar(node.arg(1)), values.scalar(node.arg(2))));
            return;
        }
        Value first = values.of(node.arg(0));
        Value result = switch (node.op()) {
            case SELECT -> select(first, values.of(node.arg(1)), values.of(node.arg(2)));
            case FREEZE -> freeze(first);
            case EXTRACTELEMENT -> values.fromWhole(node.type(), extractElement(node, first, index(node.arg(1))));
            case INSERTELEMENT -> insertElement(node, first, values.scalar(node.arg(1)), index(node.arg(2)));
            case SHUFFLEVECTOR -> shuffle(node.type(), first, values.of(node.arg(1)), indices(node));
            case EXTRACTVALUE -> extractMember(first, indices(node));
            default -> insertMember(first, values.of(node.arg(1)), indices(node), 0);
        };
        values.define(node, result);
    }

    private static int[] indices(Node node) {
        return node.detail(Detail.Indices.class).values();
    }

    private Node index(Node source) {
        Node index = values.scalar(source);
        return index.type().isBool()
                ? code.select(index, 1, 0)
                : code.zeroExtend(code.low(index), source.type().bits());
    }

    private Value select(Value condition, Value ifTrue, Value ifFalse) {
        Type type = ifTrue.type;
        if (type.isAggregate()) {
            Value[] members = new Value[ifTrue.members().length];
            for (int i = 0; i < members.length; i++) {
                members[i] = select(condition, ifTrue.members()[i], ifFalse.members()[i]);
            }
            return values.fromMembers(type, members);
        }
        boolean byWords = Value.isPacked(type) && !condition.type.isVector();
        Node[] first = byWords ? values.words(ifTrue) : values.elements(ifTrue);
        Node[] second = byWords ? values.words(ifFalse) : values.elements(ifFalse);
        Node[] results = new Node[first.length];
        for (int i = 0; i < results.length; i++) {
            results[i] = code.select(values.element(condition, i), first[i], second[i]);
        }
        return byWords ? values.fromWords(type, results) : values.fromElements(type, results);
    }

    /** A register holds one value whatever it is, so only what is undefined outright needs to be fixed. */
    private Value freeze(Value value) {
        if (value.type.isAggregate()) {
            Value[] members = value.members().clone();
            for (int i = 0; i < members.length; i++) {
                members[i] = freeze(members[i]);
            }
            return values.fromMembers(value.type, members);
        }
        boolean byWords = value.type.isVector() && value.elements == null;
        Node[] parts = (byWords ? values.words(value) : values.elements(value)).clone();
        for (int i = 0; i < parts.length; i++) {
            if (parts[i].is(Op.UNDEF)) {
                parts[i] = parts[i].type().isBool()
                        ? code.bool(false)
                        : code.constant(0, parts[i].type().dwords());
            }
        }
        return byWords ? values.fromWords(value.type, parts) : values.fromElements(value.type, parts);
    }

    private Node extractElement(Node source, Value vector, Node index) {
        Type type = vector.type;
        if (index.isConstant()) {
            return index.immediate() < type.lanes()
                    ? values.element(vector, (int) index.immediate())
                    : code.function().undef(SizedBuilder.sized(type.scalar()));
        }
        if (type.scalar().isBool() && vector.elements == null) {
            return code.testBits(code.lshr(pick(values.words(vector), index, 32), index), 1);
        }
        if (!Value.isPacked(type)) {
            Node[] elements = values.elements(vector);
            return indexed.suit(source, elements) ? indexed.read(elements, index) : pick(elements, index, 1);
        }
        int bits = type.scalar().bits();
        Node position = code.shl(index, Integer.numberOfTrailingZeros(bits));
        if (type.dwords() == 2) {
            return code.low(code.op(Op.LSHR64, values.whole(vector), position));
        }
        return code.lshr(pick(values.words(vector), index, 32 / bits), position);
    }

    /** A tree of selects, with one test for each bit of the index from {@code lowestBit} up. */
    private Node pick(Node[] candidates, Node index, long lowestBit) {
        Node[] level = candidates.clone();
        long bit = lowestBit;
        for (int count = level.length; count > 1; count = (count + 1) / 2) {
            Node isOdd = code.testBits(index, bit);
            for (int i = 0; i < count; i += 2) {
                level[i / 2] = i + 1 < count ? code.select(isOdd, level[i + 1], level[i]) : level[i];
            }
            bit *= 2;
        }
        return level[0];
    }

    private Value insertElement(Node source, Value vector, Node element, Node index) {
        Type type = vector.type;
        if (index.isConstant() && index.immediate() >= type.lanes()) {
            return values.undefined(type);
        }
        if (Value.isPacked(type) && !index.isConstant()) {
            return insertIntoWords(vector, element, index);
        }
        Node[] elements = values.elements(vector).clone();
        if (index.isConstant()) {
            elements[(int) index.immediate()] = element;
        } else if (indexed.suit(source, elements)) {
            return values.fromWhole(type, indexed.write(elements, index, element));
        } else {
            for (int i = 0; i < elements.length; i++) {
                elements[i] = elements[i].is(Op.UNDEF)
                        ? element
                        : code.select(code.test(Predicate.EQ, index, i), element, elements[i]);
            }
        }
        return values.fromElements(type, elements);
    }

    private Value insertIntoWords(Value vector, Node element, Node index) {
        int bits = vector.type.scalar().bits();
        Node position = code.shl(index, Integer.numberOfTrailingZeros(bits));
        Node mask = code.shl(code.i32((1L << bits) - 1), position);
        Node shifted = code.shl(element, position);
        Node[] words = values.words(vector).clone();
        for (int i = 0; i < words.length; i++) {
            Node isHit = words.length == 1 ? code.bool(true) : code.test(Predicate.EQ, code.lshr(position, 5), i);
            words[i] = code.blend(code.select(isHit, mask, code.i32(0)), shifted, words[i]);
        }
        return values.fromWords(vector.type, words);
    }

    private Value shuffle(Type type, Value first, Value second, int[] mask) {
        int lanes = first.type.lanes();
        Node[] elements = new Node[mask.length];
        Node undefined = code.function().undef(SizedBuilder.sized(type.scalar()));
        for (int i = 0; i < mask.length; i++) {
            int lane = mask[i];
            elements[i] = lane < 0
                    ? undefined
                    : lane < lanes ? values.element(first, lane) : values.element(second, lane - lanes);
        }
        return values.fromElements(type, elements);
    }

    private static Value extractMember(Value aggregate, int[] path) {
        Value member = aggregate;
        for (int index : path) {
            member = member.members()[index];
        }
        return member;
    }

    private Value insertMember(Value aggregate, Value member, int[] path, int depth) {
        if (depth == path.length) {
            return member;
        }
        Value[] members = aggregate.members().clone();
        members[path[depth]] = insertMember(members[path[depth]], member, path, depth + 1);
        return values.fromMembers(aggregate.type, members);
    }
}
