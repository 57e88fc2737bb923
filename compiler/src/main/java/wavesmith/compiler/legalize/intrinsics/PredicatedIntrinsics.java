package wavesmith.compiler.legalize.intrinsics;

import java.util.Arrays;
import java.util.List;
import wavesmith.compiler.ir.AddressSpace;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Predicate;
import wavesmith.compiler.ir.Type;
import wavesmith.compiler.legalize.operations.Elementwise;
import wavesmith.compiler.legalize.operations.Integers;
import wavesmith.compiler.legalize.operations.Pointers;
import wavesmith.compiler.legalize.operations.ScalarOperations;
import wavesmith.compiler.legalize.operations.SizedBuilder;
import wavesmith.compiler.legalize.operations.Values;

/**
 * The vector-predicated intrinsics, whose last two operands are a mask and a number of elements. No arithmetic traps,
 * so only those that reach memory or combine elements have to look at them.
 */
final class PredicatedIntrinsics {
    private static final String REDUCTION = "reduce.";

    private final SizedBuilder code;
    private final Values values;
    private final Pointers pointers;
    private final Integers integers;
    private final Elementwise arithmetic;
    private final VectorIntrinsics vectors;
    private final MaskedAccesses accesses;

    PredicatedIntrinsics(
            SizedBuilder code,
            Values values,
            ScalarOperations scalars,
            Elementwise arithmetic,
            VectorIntrinsics vectors,
            MaskedAccesses accesses) {
        this.code = code;
        this.values = values;
        this.pointers = scalars.pointers;
        this.integers = scalars.integers;
        this.arithmetic = arithmetic;
        this.vectors = vectors;
        this.accesses = accesses;
    }

    boolean lower(IntrinsicCall call) {
        for (String prefix : List.of("vp.", "experimental.vp.")) {
            if (call.name().startsWith(prefix)) {
                return lower(call, call.name().substring(prefix.length()));
            }
        }
        return switch (call.name()) {
            case "masked.sdiv", "masked.udiv", "masked.srem", "masked.urem" ->
                plain(call, call.name().substring("masked.".length()), 2);
            default -> false;
        };
    }

    private boolean lower(IntrinsicCall call, String name) {
        switch (name) {
            case "select", "merge" -> select(call);
            case "load", "gather", "strided.load" -> {
                call.expect(name.equals("strided.load") ? "T:pn*w" : "T:**w");
                Node[] enabled = enabled(call, call.type());
                accesses.load(
                        call,
                        layoutOf(name),
                        addresses(call, 0, enabled.length),
                        enabled,
                        values.elements(values.undefined(call.type())));
            }
            case "store", "scatter", "strided.store" -> {
                call.expect(name.equals("strided.store") ? ":Tpn*w" : ":T**w");
                Node[] enabled = enabled(call, call.type(0));
                accesses.store(call, layoutOf(name), addresses(call, 1, enabled.length), enabled);
            }
            case "reverse" -> {
                call.expect("T:TBw");
                Node[] reversed = List.of(call.elements(0)).reversed().toArray(new Node[0]);
                call.giveElements(
                        vectors.shiftedDown(reversed, code.minus(code.i32(reversed.length), call.argument(2))));
            }
            case "cttz.elts" -> {
                call.expect("n:I#Bw");
                Node[] enabled = enabled(call, call.type(0));
                Node[] truths = vectors.truths(call, 0);
                Arrays.setAll(truths, i -> code.op(Op.ANDB, truths[i], enabled[i]));
                call.give(vectors.integer(vectors.firstSet(truths, call.argument(3)), call.type()));
            }
            default -> {
                return name.startsWith(REDUCTION)
                        ? reduce(call, name.substring(REDUCTION.length()))
                        : plain(call, name, name.endsWith("cmp") ? 2 : call.count() - 2);
            }
        }
        return true;
    }

    private boolean plain(IntrinsicCall call, String name, int operands) {
        call.check(operands > 0);
        if (!PlainOperations.become(
                call, Elementwise.operatorNamed(name), name.equals("roundtozero") ? "trunc" : name, operands)) {
            return false;
        }
        arithmetic.lower(call.node());
        return true;
    }

    private Node[] enabled(IntrinsicCall call, Type vector) {
        return enabled(call, call.count() - 2, vector);
    }

    private Node[] enabled(IntrinsicCall call, int mask, Type vector) {
        call.check(vector.isVector() && call.type(mask).equals(vector.withScalar(Type.I1)));
        Node[] enabled = call.elements(mask).clone();
        Node length = call.argument(call.count() - 1);
        for (int i = 0; i < enabled.length; i++) {
            Node isWithin =
                    length.isConstant() ? code.bool(i < length.immediate()) : code.test(Predicate.UGT, length, i);
            enabled[i] = code.select(isWithin, enabled[i], code.bool(false));
        }
        return enabled;
    }

    private void select(IntrinsicCall call) {
        call.expect("T:*TTw");
        Node[] elements = enabled(call, 0, call.type());
        Node[] ifTrue = call.elements(1);
        Node[] ifFalse = call.elements(2);
        Arrays.setAll(elements, i -> code.select(elements[i], ifTrue[i], ifFalse[i]));
        call.giveElements(elements);
    }

    private static MaskedAccesses.Layout layoutOf(String access) {
        return access.equals("load") || access.equals("store")
                ? MaskedAccesses.Layout.PACKED
                : MaskedAccesses.Layout.SCATTERED;
    }

    /** A stride, if there is one, stands between the pointer and the mask. */
    private Node[] addresses(IntrinsicCall call, int pointer, int lanes) {
        if (pointer + 3 == call.count()) {
            return call.elements(pointer);
        }
        int bits = AddressSpace.indexBits(call.type(pointer).addressSpace());
        Node stride = integers.resize(
                call.argument(pointer + 1), call.type(pointer + 1).bits(), bits, true);
        Node[] addresses = new Node[lanes];
        Arrays.setAll(
                addresses, i -> i == 0 ? call.argument(pointer) : pointers.add(addresses[i - 1], stride, bits, 0));
        return addresses;
    }

    private boolean reduce(IntrinsicCall call, String operation) {
        String letter = VectorIntrinsics.elementsOf(operation);
        if (letter == null) {
            return false;
        }
        call.expect(letter + ":" + letter + "**w");
        call.check(call.type(1).scalar().equals(call.type()));
        Node[] enabled = enabled(call, call.type(1));
        Node[] elements = call.elements(1);
        Node result = call.argument(0);
        for (int i = 0; i < elements.length; i++) {
            result = code.select(enabled[i], arithmetic.combine(call.node(), operation, result, elements[i]), result);
        }
        call.give(result);
        return true;
    }
}
