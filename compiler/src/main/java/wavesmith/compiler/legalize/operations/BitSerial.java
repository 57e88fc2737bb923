package wavesmith.compiler.legalize.operations;

import java.util.Arrays;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Predicate;

/** The integer intrinsics that no processor has an instruction for, and that take a round of a loop for each bit. */
final class BitSerial {
    private final SizedBuilder code;
    private final Integers integers;

    BitSerial(SizedBuilder code, Integers integers) {
        this.code = code;
        this.integers = integers;
    }

    Node carrylessProduct(Node a, Node b, int bits) {
        return forEachBit(b, bits, a, (isSet, result, shifted) -> new Node[] {
            code.select(isSet, integers.bitwise(Op.XOR, result, shifted), result), integers.shift(Op.SHL, shifted, 1)
        });
    }

    /** Spreads the low bits of a value over the set bits of a mask. */
    Node deposit(Node value, Node mask, int bits) {
        Node placed = forEachBit(mask, bits, value, (isSet, result, rest) -> new Node[] {
            integers.funnelRight(code.select(isSet, rest, integers.constantLike(rest, 0)), result, code.i32(1)),
            code.select(isSet, integers.shift(Op.LSHR, rest, 1), rest)
        });
        return integers.shift(Op.LSHR, placed, -bits & 31);
    }

    /** Gathers the bits of a value that a mask has, at the low end. */
    Node extract(Node value, Node mask, int bits) {
        Node[] next = {integers.constantLike(value, 1), value};
        return forEachBit(mask, bits, code.tuple(next), (isSet, result, state) -> {
            int dwords = value.type().dwords();
            Node place = code.extract(state, 0, dwords);
            Node rest = code.extract(state, dwords, dwords);
            Node takes = code.op(Op.ANDB, isSet, code.testBits(code.low(rest), 1));
            return new Node[] {
                code.select(takes, integers.bitwise(Op.OR, result, place), result),
                code.tuple(
                        code.select(isSet, integers.shift(Op.SHL, place, 1), place), integers.shift(Op.LSHR, rest, 1))
            };
        });
    }

    /** Gives the next result and the next state. */
    private interface Step {
        Node[] apply(Node isSet, Node result, Node state);
    }

    /** Goes through the bits of a value from the lowest, with a result that starts at zero. */
    private Node forEachBit(Node value, int bits, Node initial, Step step) {
        Node[][] variables = {code.words(integers.constantLike(value, 0)), code.words(initial), code.words(value)};
        SizedBuilder.Repetition loop = code.repeat();
        Node rounds = loop.carry(code.i32(bits));
        for (Node[] words : variables) {
            Arrays.setAll(words, i -> loop.carry(words[i]));
        }
        Node[] next = Arrays.copyOf(
                step.apply(code.testBits(variables[2][0], 1), code.join(variables[0]), code.join(variables[1])), 3);
        next[2] = integers.shift(Op.LSHR, code.join(variables[2]), 1);
        for (int variable = 0; variable < variables.length; variable++) {
            for (int i = 0; i < variables[variable].length; i++) {
                variables[variable][i].addArg(code.word(next[variable], i));
            }
        }
        rounds.addArg(code.plus(rounds, -1));
        loop.again(code.test(Predicate.NE, rounds.arg(1), 0));
        return next[0];
    }
}
