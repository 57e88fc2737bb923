package wavesmith.compiler.legalize.operations;

import java.math.BigInteger;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.analysis.Evaluator;
import wavesmith.compiler.analysis.KnownBits;
import wavesmith.compiler.ir.Attributes;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Builder;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Predicate;
import wavesmith.compiler.ir.Refusal;
import wavesmith.compiler.ir.Type;
import wavesmith.isa.Opcode;
import wavesmith.isa.Opcodes;

/**
 * Makes the sized nodes that stand for one source node, just before it. Its arithmetic on dwords folds constants, so
 * that an expansion can be written once for constant and variable operands.
 */
public final class SizedBuilder extends Builder {

    private final @Nullable Substitutes substitutes;
    private @Nullable Boolean hasWholeWaveCode;
    private @Nullable KnownBits known;
    private @Nullable Node source;

    public SizedBuilder(Function function) {
        super(function);
        substitutes = has(Opcodes.V_FMA_F16) ? null : new Substitutes(this);
    }

    @Override
    public Node add(Op op, Type type, long immediate, Node... arguments) {
        Node substitute = substitutes == null ? null : substitutes.operation(op, immediate, arguments);
        return substitute != null ? substitute : super.add(op, type, immediate, arguments);
    }

    @Override
    public Node machine(int opcodeId, Type type, Node... arguments) {
        return substitutes == null || has(opcodeId)
                ? super.machine(opcodeId, type, arguments)
                : substitutes.instruction(Opcode.of(opcodeId), arguments);
    }

    /** Whether the target has an instruction, or another that can stand for it. */
    public boolean offers(int opcodeId) {
        return has(opcodeId) || (substitutes != null && substitutes.hasCounterpart(opcodeId));
    }

    /** If so, an expansion must not branch on its operands: only the active lanes have a say in where the wave goes. */
    public boolean mayRunInWholeWave() {
        if (hasWholeWaveCode == null) {
            hasWholeWaveCode = function().callsWholeWave();
        }
        return hasWholeWaveCode;
    }

    public void replace(Node node) {
        source = node;
        before(node);
    }

    /** The node that is being replaced. It stays in its block until the whole function is done. */
    Node source() {
        return Objects.requireNonNull(source);
    }

    /** Bounds on the values made so far, by which an expansion can choose a cheaper form. */
    KnownBits known() {
        if (known == null) {
            known = KnownBits.withoutPhis(function());
        }
        return known;
    }

    public Refusal refusal(String cause) {
        return new Refusal(location(), cause);
    }

    public boolean has(int opcodeId) {
        return target().has(Opcode.of(opcodeId));
    }

    Attributes.FloatMode floatMode() {
        return function().attributes().floatMode();
    }

    /** The type that holds a scalar of a source type. */
    public static Type sized(Type type) {
        return type.isBool() ? type : Type.dwords(type.dwords());
    }

    public Node undef() {
        return function().undef(Type.I32);
    }

    /** An operation that keeps the promises among these flags. */
    Node promising(int flags, Op op, Node... arguments) {
        Node node = op(op, arguments);
        node.addFlags(flags & Flags.PROMISES);
        return node;
    }

    public Node modified(int opcodeId, long modifiers, Node... arguments) {
        Node node = machine(opcodeId, arguments);
        node.setModifiers(node.modifiers() | modifiers);
        return node;
    }

    /** An instruction that keeps its place among all effects. */
    public Node effect(int opcodeId, long immediate, Node... arguments) {
        Node node = machine(opcodeId, arguments);
        node.setImmediate(immediate);
        node.addFlags(Flags.READS | Flags.WRITES | Flags.PINNED);
        return node;
    }

    /** The first active lane's value. */
    public Node uniform(Node value) {
        if (value.op().isFloating()) {
            return value;
        }
        Node[] words = words(value);
        for (int i = 0; i < words.length; i++) {
            words[i] = op(Op.READFIRSTLANE, words[i]);
        }
        return tuple(words);
    }

    /** A dword of which the wave can have only one, such as its rounding mode. It traps if its lanes bring several. */
    public Node agreed(Node dword) {
        Node first = uniform(dword);
        if (!EvidentUniformity.holds(dword) && !dword.is(Op.UNDEF)) {
            choose(test(Predicate.NE, dword, first), () -> Trap.raise(this), this::none);
        }
        return first;
    }

    public Node ballot(Node condition) {
        return add(Op.BALLOT, Type.dwords(target().laneMaskWidth()), 0, condition);
    }

    // Dwords.

    private Node folded(Op op, Node a, Node b) {
        return a.isConstant() && b.isConstant()
                ? i32(Evaluator.evaluate(op, 0, a.immediate(), b.immediate(), 0))
                : op(op, a, b);
    }

    /** For an operation that zero leaves as it is. */
    private Node joined(Op op, Node a, Node b) {
        return a.isConstant(0) ? b : b.isConstant(0) ? a : folded(op, a, b);
    }

    public Node plus(Node a, Node b) {
        return joined(Op.ADD32, a, b);
    }

    public Node plus(Node a, long b) {
        return plus(a, i32(b));
    }

    public Node minus(Node a, Node b) {
        return b.isConstant() ? plus(a, -b.immediate()) : op(Op.SUB32, a, b);
    }

    public Node negate(Node a) {
        return minus(i32(0), a);
    }

    public Node times(Node a, Node b) {
        return a.isConstant(0) ? a : b.isConstant(0) ? b : folded(Op.MUL32, a, b);
    }

    public Node and(Node a, Node b) {
        return b.isConstant() ? and(a, b.immediate()) : a.isConstant() ? and(b, a.immediate()) : op(Op.AND32, a, b);
    }

    public Node and(Node a, long mask) {
        return (int) mask == 0 ? i32(0) : (int) mask == -1 ? a : folded(Op.AND32, a, i32(mask));
    }

    public Node or(Node a, Node b) {
        return joined(Op.OR32, a, b);
    }

    public Node or(Node a, long bits) {
        return or(a, i32(bits));
    }

    public Node xor(Node a, Node b) {
        return joined(Op.XOR32, a, b);
    }

    public Node xor(Node a, long bits) {
        return xor(a, i32(bits));
    }

    /** The bits of {@code set} where the mask has ones, and those of {@code clear} elsewhere. */
    public Node blend(Node mask, Node set, Node clear) {
        return or(and(set, mask), and(clear, xor(mask, -1)));
    }

    public Node shl(Node a, Node amount) {
        return amount.isConstant() ? shl(a, (int) amount.immediate() & 31) : op(Op.SHL32, a, amount);
    }

    public Node shl(Node a, int amount) {
        return amount == 0 ? a : folded(Op.SHL32, a, i32(amount));
    }

    public Node lshr(Node a, Node amount) {
        return amount.isConstant() ? lshr(a, (int) amount.immediate() & 31) : op(Op.LSHR32, a, amount);
    }

    public Node lshr(Node a, int amount) {
        return amount == 0 ? a : folded(Op.LSHR32, a, i32(amount));
    }

    Node ashr(Node a, int amount) {
        return amount == 0 ? a : folded(Op.ASHR32, a, i32(amount));
    }

    /** The low dword of a pair that is shifted right by an amount modulo 32. */
    Node funnel(Node high, Node low, Node amount) {
        if (high.isConstant(0) || (amount.isConstant() && (amount.immediate() & 31) == 0)) {
            return lshr(low, amount);
        }
        if (low.isConstant(0) && amount.isConstant()) {
            return shl(high, negate(amount));
        }
        return op(Op.FSHR32, high, low, amount);
    }

    public Node zeroExtend(Node a, int bits) {
        return bits >= 32 ? a : and(a, (1L << bits) - 1);
    }

    Node signExtend(Node a, int bits) {
        if (bits >= 32) {
            return a;
        }
        return a.isConstant()
                ? i32(Evaluator.evaluate(Op.SBFE32, 0, a.immediate(), 0, bits))
                : op(Op.SBFE32, a, i32(0), i32(bits));
    }

    public Node test(int predicate, Node a, Node b) {
        if (a.isConstant() && b.isConstant()) {
            return bool(Evaluator.compares(predicate, a.signedValue(), b.signedValue()));
        }
        return add(Op.ICMP32, Type.I1, predicate, a, b);
    }

    public Node test(int predicate, Node a, long b) {
        return test(predicate, a, i32(b));
    }

    /** Whether any bit of the mask is set. */
    public Node testBits(Node a, long mask) {
        return test(Predicate.NE, and(a, mask), 0);
    }

    Node not(Node bool) {
        return bool.isConstant() ? bool(bool.immediate() == 0) : op(Op.XORB, bool, bool(true));
    }

    public Node select(Node condition, long ifTrue, long ifFalse) {
        return select(condition, i32(ifTrue), i32(ifFalse));
    }

    // Values of any width.

    public Node select(Node condition, Node ifTrue, Node ifFalse) {
        if (ifTrue == ifFalse || condition.isConstant()) {
            return condition.isConstant(0) ? ifFalse : ifTrue;
        }
        if (ifTrue.type().isBool()) {
            return selectBool(condition, ifTrue, ifFalse);
        }
        if (ifTrue.type().dwords() == 1) {
            return op(Op.SELECT32, condition, ifTrue, ifFalse);
        }
        Node[] words = new Node[ifTrue.type().dwords()];
        for (int i = 0; i < words.length; i++) {
            words[i] = select(condition, word(ifTrue, i), word(ifFalse, i));
        }
        return tuple(words);
    }

    private Node selectBool(Node condition, Node ifTrue, Node ifFalse) {
        if (ifFalse.isConstant()) {
            return ifFalse.isConstant(0) ? op(Op.ANDB, condition, ifTrue) : op(Op.ORB, not(condition), ifTrue);
        }
        if (ifTrue.isConstant()) {
            return ifTrue.isConstant(0) ? op(Op.ANDB, not(condition), ifFalse) : op(Op.ORB, condition, ifFalse);
        }
        return op(Op.ORB, op(Op.ANDB, condition, ifTrue), op(Op.ANDB, not(condition), ifFalse));
    }

    public Node word(Node value, int index) {
        return extract(value, index, 1);
    }

    Node topWord(Node value) {
        return word(value, value.type().dwords() - 1);
    }

    public Node[] words(Node value) {
        Node[] words = new Node[value.type().dwords()];
        for (int i = 0; i < words.length; i++) {
            words[i] = word(value, i);
        }
        return words;
    }

    /** A tuple that leaves the array to the caller. */
    Node join(Node[] words, int first, int count) {
        return count == 1 ? words[first] : tuple(Arrays.copyOfRange(words, first, first + count));
    }

    public Node join(Node[] words) {
        return join(words, 0, words.length);
    }

    /** A number in this many dwords, with its sign extended. */
    public Node constant(long value, int dwords) {
        return dwords == 1 ? i32(value) : dwords == 2 ? i64(value) : constant(BigInteger.valueOf(value), dwords);
    }

    public Node constant(BigInteger value, int dwords) {
        Node[] words = new Node[dwords];
        for (int i = 0; i < dwords; i++) {
            words[i] = i32(value.shiftRight(32 * i).intValue());
        }
        return tuple(words);
    }

    // Control flow. Both forms nest, and keep loops in their normal form.

    /** Runs one of two pieces of code, and gives the value of the one that ran, which may be {@link #none()}. */
    public Node choose(Node condition, Supplier<Node> ifTrue, Supplier<Node> ifFalse) {
        if (condition.isConstant()) {
            return condition.isConstant(0) ? ifFalse.get() : ifTrue.get();
        }
        Block rest = interrupt();
        Block first = function().newBlock();
        Block second = function().newBlock();
        branch(condition, first, second);
        atEnd(first);
        Node firstValue = ifTrue.get();
        jump(rest);
        atEnd(second);
        Node secondValue = ifFalse.get();
        jump(rest);
        resume(rest);
        return firstValue.is(Op.NONE) ? firstValue : phi(rest, firstValue.type(), firstValue, secondValue);
    }

    /** Starts the body of a loop that runs at least once. */
    public Repetition repeat() {
        Block rest = interrupt();
        Block header = function().newBlock();
        jump(header);
        atEnd(header);
        return new Repetition(header, rest);
    }

    private Block interrupt() {
        Block head = block();
        Block rest = source().block() == head
                ? head.splitBefore(source())
                : function().newBlock();
        atEnd(head);
        return rest;
    }

    private void resume(Block rest) {
        if (source().block() == rest) {
            before(source());
        } else {
            atEnd(rest);
        }
    }

    /** A loop whose body is being made. */
    public final class Repetition {
        private final Block header;
        private final Block rest;

        private Repetition(Block header, Block rest) {
            this.header = header;
            this.rest = rest;
        }

        /** A variable of the loop, of one or two dwords. {@link Node#addArg} gives it its next value. */
        public Node carry(Node initial) {
            return phi(header, initial.type(), initial);
        }

        /** Ends the body, which runs again if the condition holds. */
        public void again(Node condition) {
            branch(condition, header, rest);
            resume(rest);
        }

        /** The same for a body that never needs more than so many rounds, and is none the worse for those that it does not need. */
        void again(Node condition, int mostRounds) {
            if (!mayRunInWholeWave()) {
                again(condition);
                return;
            }
            Node rounds = carry(i32(mostRounds));
            rounds.addArg(plus(rounds, -1));
            again(test(Predicate.NE, rounds.arg(1), 0));
        }
    }
}
