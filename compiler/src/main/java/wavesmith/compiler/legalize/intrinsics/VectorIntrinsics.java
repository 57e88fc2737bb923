package wavesmith.compiler.legalize.intrinsics;

import java.util.Arrays;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Predicate;
import wavesmith.compiler.ir.Type;
import wavesmith.compiler.legalize.operations.Elementwise;
import wavesmith.compiler.legalize.operations.Integers;
import wavesmith.compiler.legalize.operations.SizedBuilder;
import wavesmith.compiler.legalize.operations.Value;
import wavesmith.compiler.legalize.operations.Values;

/** The generic intrinsics that rearrange, search and reduce the elements of vectors. */
final class VectorIntrinsics {
    private static final String EXPERIMENTAL = "experimental.";
    private static final String REDUCTION = "vector.reduce.";
    private static final String INTERLEAVE = "vector.interleave";
    private static final String DEINTERLEAVE = "vector.deinterleave";

    private final SizedBuilder code;
    private final Values values;
    private final Integers integers;
    private final Elementwise arithmetic;

    VectorIntrinsics(SizedBuilder code, Values values, Integers integers, Elementwise arithmetic) {
        this.code = code;
        this.values = values;
        this.integers = integers;
        this.arithmetic = arithmetic;
    }

    boolean lower(IntrinsicCall call) {
        // Most of these have been experimental in some version of LLVM.
        String name = call.name().substring(call.name().startsWith(EXPERIMENTAL) ? EXPERIMENTAL.length() : 0);
        switch (name) {
            case "stepvector" -> {
                call.expect("I:");
                give(call, i -> integer(code.i32(i), call.type()));
            }
            case "vector.reverse" -> {
                call.expect("T:T");
                give(call, i -> element(call, 0, call.type().lanes() - 1 - i));
            }
            case "vector.extract" -> extract(call);
            case "vector.insert" -> insert(call);
            case "vector.splice", "vector.splice.left", "vector.splice.right" -> splice(call, name);
            case "vector.compress" -> compress(call);
            case "vector.extract.last.active" -> lastActive(call);
            case "vector.match" -> match(call);
            case "cttz.elts" -> {
                call.expect("n:I#");
                call.give(
                        integer(firstSet(truths(call, 0), code.i32(call.type(0).lanes())), call.type()));
            }
            case "get.active.lane.mask" -> laneMask(call);
            case "loop.dependence.war.mask", "loop.dependence.raw.mask" -> dependenceMask(call, name.contains("raw"));
            case "get.vector.length" -> {
                call.expect("w:n##");
                Node count =
                        integers.extend(asDwords(call.argument(0)), call.type(0).bits(), false);
                call.give(code.low(
                        integers.extremum(Predicate.ULT, count, integers.constantLike(count, call.immediate(1)))));
            }
            case "vector.partial.reduce.add", "vector.partial.reduce.fadd" ->
                reduceInPart(call, name.substring(name.lastIndexOf('.') + 1));
            default -> {
                return lowerFamily(call, name);
            }
        }
        return true;
    }

    private boolean lowerFamily(IntrinsicCall call, String name) {
        int ways = name.charAt(name.length() - 1) - '0';
        if (name.equals(INTERLEAVE + ways) && ways >= 2 && ways <= 8) {
            call.expect("*:" + "T".repeat(ways));
            call.check(isWhole(call.type(), ways, call.type(0)));
            give(call, i -> element(call, i % ways, i / ways));
        } else if (name.equals(DEINTERLEAVE + ways) && ways >= 2 && ways <= 8) {
            deinterleave(call, ways);
        } else {
            return name.startsWith(REDUCTION) && reduce(call, name.substring(REDUCTION.length()));
        }
        return true;
    }

    private static boolean isWhole(Type whole, int parts, Type part) {
        return haveSameElements(whole, part) && whole.lanes() == parts * part.lanes();
    }

    private static boolean haveSameElements(Type a, Type b) {
        return a.isVector() && b.isVector() && a.scalar().equals(b.scalar());
    }

    private Node element(IntrinsicCall call, int operand, int index) {
        return values.element(call.value(operand), index);
    }

    private static Node[] elements(Type type, IntFunction<Node> element) {
        Node[] elements = new Node[type.lanes()];
        Arrays.setAll(elements, element);
        return elements;
    }

    private static void give(IntrinsicCall call, IntFunction<Node> element) {
        call.giveElements(elements(call.type(), element));
    }

    /** An unsigned dword as an element of a type. */
    Node integer(Node dword, Type type) {
        return integers.resize(dword, 32, type.scalar().bits(), false);
    }

    private Node asDwords(Node value) {
        return value.type().isBool() ? code.select(value, 1, 0) : value;
    }

    // Rearranging.

    private void extract(IntrinsicCall call) {
        call.expect("T:*#");
        int start = start(call, call.type(0), call.type());
        give(call, i -> element(call, 0, start + i));
    }

    private void insert(IntrinsicCall call) {
        call.expect("T:T*#");
        int start = start(call, call.type(), call.type(1));
        give(
                call,
                i -> i >= start && i < start + call.type(1).lanes()
                        ? element(call, 1, i - start)
                        : element(call, 0, i));
    }

    /** The last operand, which says where a part lies in a vector. */
    private static int start(IntrinsicCall call, Type whole, Type part) {
        call.check(haveSameElements(whole, part));
        long start = call.immediate(call.count() - 1);
        if (start < 0 || start > whole.lanes() - part.lanes()) {
            throw call.refusal("reaches beyond the end of " + whole);
        }
        return (int) start;
    }

    private void deinterleave(IntrinsicCall call, int ways) {
        call.expect("T".repeat(ways) + ":*");
        Type part = call.type().member(0);
        call.check(isWhole(call.type(0), ways, part));
        Value[] parts = new Value[ways];
        Arrays.setAll(parts, way -> values.fromElements(part, elements(part, i -> element(call, 0, i * ways + way))));
        call.give(values.fromMembers(call.type(), parts));
    }

    /** Before LLVM 22, a negative offset meant a shift to the right. */
    private void splice(IntrinsicCall call, String name) {
        call.expect("T:TTw");
        int lanes = call.type().lanes();
        Node offset = call.argument(2);
        Node start = switch (name) {
            case "vector.splice.left" -> offset;
            case "vector.splice.right" -> code.minus(code.i32(lanes), offset);
            default -> code.plus(offset, (int) call.immediate(2) < 0 ? lanes : 0);
        };
        Node[] both = Arrays.copyOf(call.elements(0), 2 * lanes);
        System.arraycopy(call.elements(1), 0, both, lanes, lanes);
        call.giveElements(Arrays.copyOf(shiftedDown(both, start), lanes));
    }

    /** Moves elements toward the start, by a stage of selects for each bit of the distance. */
    Node[] shiftedDown(Node[] elements, Node distance) {
        Node[] shifted = elements.clone();
        for (int step = 1; step < shifted.length; step *= 2) {
            Node moves = code.testBits(distance, step);
            for (int i = 0; i + step < shifted.length; i++) {
                shifted[i] = code.select(moves, shifted[i + step], shifted[i]);
            }
        }
        return shifted;
    }

    /** Pushes the chosen elements in from the start, the last one first. */
    private void compress(IntrinsicCall call) {
        call.expect("T:TBT");
        Node[] chosen = call.elements(1);
        Node[] packed = call.elements(0).clone();
        Node count = code.i32(0);
        for (int from = chosen.length - 1; from >= 0; from--) {
            for (int i = from; i + 1 < chosen.length; i++) {
                packed[i] = code.select(chosen[from], packed[i], packed[i + 1]);
            }
            count = code.plus(count, code.select(chosen[from], 1, 0));
        }
        Node total = count;
        give(call, i -> code.select(code.test(Predicate.UGT, total, i), packed[i], element(call, 2, i)));
    }

    // Searching.

    private void lastActive(IntrinsicCall call) {
        call.expect("*:TB*");
        call.check(call.type().equals(call.type(0).scalar()) && call.type().equals(call.type(2)));
        Node last = call.argument(2);
        for (int i = 0; i < call.type(0).lanes(); i++) {
            last = code.select(element(call, 1, i), element(call, 0, i), last);
        }
        call.give(last);
    }

    private void match(IntrinsicCall call) {
        call.expect("B:I*B");
        call.check(haveSameElements(call.type(0), call.type(1)));
        int bits = call.type(0).scalar().bits();
        give(call, i -> {
            Node isFound = code.bool(false);
            for (Node sought : call.elements(1)) {
                isFound = code.op(Op.ORB, isFound, integers.compare(Predicate.EQ, element(call, 0, i), sought, bits));
            }
            return code.op(Op.ANDB, isFound, element(call, 2, i));
        });
    }

    /** Whether each element of an operand is other than zero. */
    Node[] truths(IntrinsicCall call, int operand) {
        Type type = call.type(operand);
        Node zero = integer(code.i32(0), type);
        return elements(
                type,
                i -> integers.compare(
                        Predicate.NE,
                        element(call, operand, i),
                        zero,
                        type.scalar().bits()));
    }

    Node firstSet(Node[] truths, Node otherwise) {
        Node first = otherwise;
        for (int i = truths.length - 1; i >= 0; i--) {
            first = code.select(truths[i], code.i32(i), first);
        }
        return first;
    }

    /** The sum of the base and a lane's number does not wrap. */
    private void laneMask(IntrinsicCall call) {
        call.expect("*:II");
        call.check(call.type().scalar().isBool() && !call.type(0).isVector());
        int bits = call.type(0).bits();
        Node base = integers.extend(asDwords(call.argument(0)), bits, false);
        Node limit = integers.extend(asDwords(call.argument(1)), bits, false);
        Node room = integers.subtract(integers.extremum(Predicate.UGT, base, limit), base);
        give(call, i -> integers.compare(Predicate.UGT, room, integers.constantLike(room, i)));
    }

    /** The elements that come before the first at which an access through one pointer meets one through the other. */
    private void dependenceMask(IntrinsicCall call, boolean inEitherOrder) {
        call.expect("*:PP#");
        call.check(call.type().scalar().isBool() && !call.type(0).isVector());
        Node difference = integers.subtract(call.argument(1), call.argument(0));
        Node distance = inEitherOrder ? integers.absolute(difference) : difference;
        Node neverMeets = integers.compare(Predicate.SLE, distance, integers.constantLike(distance, 0));
        give(
                call,
                i -> code.op(
                        Op.ORB,
                        neverMeets,
                        integers.compare(
                                Predicate.SGT, distance, integers.constantLike(distance, i * call.immediate(2)))));
    }

    // Reducing.

    /** The letter that the elements of a reduction have in a shape; null if there is no such reduction. */
    static @Nullable String elementsOf(String reduction) {
        return switch (reduction) {
            case "add", "mul", "and", "or", "xor", "smin", "smax", "umin", "umax" -> "I";
            case "fadd", "fmul", "fmin", "fmax", "fminimum", "fmaximum" -> "F";
            default -> null;
        };
    }

    private boolean reduce(IntrinsicCall call, String operation) {
        String letter = elementsOf(operation);
        if (letter == null) {
            return false;
        }
        boolean hasStart = operation.equals("fadd") || operation.equals("fmul");
        call.expect(hasStart ? "F:F*" : "*:" + letter);
        Type vector = call.type(call.count() - 1);
        call.check(vector.isVector() && vector.scalar().equals(call.type()));
        call.give(arithmetic.reduce(
                call.node(), operation, hasStart ? call.argument(0) : null, call.value(call.count() - 1)));
        return true;
    }

    private void reduceInPart(IntrinsicCall call, String operation) {
        call.expect(operation.equals("add") ? "I:I*" : "F:F*");
        int lanes = call.type().lanes();
        call.check(isWhole(call.type(1), call.type(1).lanes() / lanes, call.type()));
        Node[] sums = call.elements(0).clone();
        for (int i = 0; i < call.type(1).lanes(); i++) {
            sums[i % lanes] = arithmetic.combine(call.node(), operation, sums[i % lanes], element(call, 1, i));
        }
        call.giveElements(sums);
    }
}
