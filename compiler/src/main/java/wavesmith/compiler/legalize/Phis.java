package wavesmith.compiler.legalize;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Type;
import wavesmith.compiler.legalize.intrinsics.MatrixIntrinsics;
import wavesmith.compiler.legalize.operations.SizedBuilder;
import wavesmith.compiler.legalize.operations.Value;
import wavesmith.compiler.legalize.operations.Values;

/** Splits each phi into sized ones, which get their arguments once all blocks are done. */
final class Phis {
    /** How many phis may lie between a phi and the matrix instruction for whose sake it stays in one piece. */
    private static final int MATRIX_DISTANCE = 3;

    private static final int MAX_INSPECTED_ARGUMENTS = 4;

    private final SizedBuilder code;
    private final Values values;
    private final List<Node> sources = new ArrayList<>();
    private final List<Node> pieces = new ArrayList<>();
    private int next;

    Phis(SizedBuilder code, Values values) {
        this.code = code;
        this.values = values;
    }

    /** The builder stands before the first node of the block that is no phi. */
    void split(Node phi) {
        sources.add(phi);
        if (staysWhole(phi)) {
            values.define(phi, piece(phi, SizedBuilder.sized(phi.type())));
        } else {
            values.checkSize(phi.type());
            values.define(phi, split(phi, phi.type()));
        }
    }

    private static boolean staysWhole(Node phi) {
        Type type = phi.type();
        if (type.isVector()) {
            return type.dwords() <= 32 && type.bits() % 32 == 0 && accumulates(phi, MATRIX_DISTANCE);
        }
        return !type.isAggregate() && (type.dwords() <= 2 || (type.isPointer() && type.dwords() == 4));
    }

    private static boolean accumulates(Node phi, int distance) {
        for (int i = 0; i < Math.min(phi.argCount(), MAX_INSPECTED_ARGUMENTS); i++) {
            Node argument = phi.arg(i);
            if (argument.is(Op.INTRINSIC)
                    ? MatrixIntrinsics.covers(argument.detail(Function.class).intrinsic())
                    : argument.is(Op.PHI) && distance > 0 && accumulates(argument, distance - 1)) {
                return true;
            }
        }
        return false;
    }

    private static boolean splitsIntoWords(Type type) {
        return Value.isPacked(type) || type.scalar().bits() == 32;
    }

    private Value split(Node phi, Type type) {
        if (type.isAggregate()) {
            Value[] members = new Value[(int) type.count()];
            for (int i = 0; i < members.length; i++) {
                members[i] = split(phi, type.member(i));
            }
            return values.fromMembers(type, members);
        }
        if (splitsIntoWords(type)) {
            return values.fromWords(type, words(phi, type.dwords()));
        }
        Type element = SizedBuilder.sized(type.scalar());
        Node[] elements = new Node[type.lanes()];
        for (int i = 0; i < elements.length; i++) {
            elements[i] = element.dwords() <= 2 ? piece(phi, element) : code.tuple(words(phi, element.dwords()));
        }
        return values.fromElements(type, elements);
    }

    private Node[] words(Node phi, int count) {
        Node[] words = new Node[count];
        for (int i = 0; i < count; i++) {
            words[i] = piece(phi, Type.I32);
        }
        return words;
    }

    private Node piece(Node phi, Type type) {
        Node[] arguments = new Node[phi.argCount()];
        Arrays.fill(arguments, code.function().undef(type));
        Node piece = code.function().newNode(Op.PHI, type, phi.location(), arguments);
        phi.block().insertBefore(phi, piece);
        pieces.add(piece);
        return piece;
    }

    void connect() {
        for (Node phi : sources) {
            int first = next;
            boolean isWhole = staysWhole(phi);
            for (int edge = 0; edge < phi.argCount(); edge++) {
                next = first;
                code.replace(phi.block().predecessor(edge).terminator());
                if (isWhole) {
                    feed(edge, values.whole(phi.arg(edge)));
                } else {
                    feed(edge, values.of(phi.arg(edge)));
                }
            }
        }
    }

    private void feed(int edge, Value value) {
        if (value.type.isAggregate()) {
            for (Value member : value.members()) {
                feed(edge, member);
            }
        } else if (splitsIntoWords(value.type)) {
            feed(edge, values.words(value));
        } else {
            for (Node element : values.elements(value)) {
                if (element.type().dwords() <= 2) {
                    feed(edge, element);
                } else {
                    feed(edge, code.words(element));
                }
            }
        }
    }

    private void feed(int edge, Node... arguments) {
        for (Node argument : arguments) {
            pieces.get(next++).setArg(edge, argument);
        }
    }
}
