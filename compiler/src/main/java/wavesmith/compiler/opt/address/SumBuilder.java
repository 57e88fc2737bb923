package wavesmith.compiler.opt.address;

import org.jspecify.annotations.Nullable;
import wavesmith.compiler.analysis.Extension;
import wavesmith.compiler.analysis.Invariance;
import wavesmith.compiler.analysis.KnownBits;
import wavesmith.compiler.analysis.LikelyDivergence;
import wavesmith.compiler.ir.Builder;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Loop;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Type;
import wavesmith.isa.Opcode;
import wavesmith.isa.Opcodes;

/** Writes the instructions for a {@link LinearSum}, and knows what they and others cost. */
final class SumBuilder extends Builder {
    private static final int MAX_DEPTH = 8;

    private final KnownBits known;
    private final LikelyDivergence divergence;

    /** Whether the vector unit shifts a pair and adds another in one instruction. */
    private final boolean addsPairs;

    private final boolean addsScalarPairs;

    SumBuilder(Function function, KnownBits known, LikelyDivergence divergence) {
        super(function);
        this.known = known;
        this.divergence = divergence;
        addsPairs = function.target().has(Opcode.of(Opcodes.V_LSHL_ADD_U64));
        addsScalarPairs = function.target().has(Opcode.of(Opcodes.S_ADD_NC_U64));
    }

    @Override
    public Node add(Op op, Type type, long immediate, Node... arguments) {
        Node node = super.add(op, type, immediate, arguments);
        divergence.visit(node);
        return node;
    }

    Node plus(Node a, Node b) {
        if (a.isConstant(0) || b.isConstant(0)) {
            return a.isConstant(0) ? b : a;
        }
        return op(a.type().dwords() == 1 ? Op.ADD32 : Op.ADD64, a, b);
    }

    Node plus(Node value, long number) {
        return plus(value, function().constant(value.type(), number));
    }

    /** The uniform terms come first, so that the scalar unit adds them. */
    Node build(LinearSum sum) {
        Node start = function().constant(sum.type(), 0);
        return plus(addTerms(addTerms(start, sum, false), sum, true), sum.constant());
    }

    private Node addTerms(Node start, LinearSum sum, boolean areDivergent) {
        Node total = start;
        for (int i = 0; i < sum.size(); i++) {
            Summand term = sum.term(i);
            if (isDivergent(term) != areDivergent) {
                continue;
            }
            total = term.scale() < 0
                    ? op(sum.isPair() ? Op.SUB64 : Op.SUB32, total, build(term.scaledTo(-term.scale()), sum))
                    : plus(total, build(term, sum));
        }
        return total;
    }

    private Node build(Summand term, LinearSum sum) {
        Op multiply = sum.isPair() ? Op.MUL64 : Op.MUL32;
        Node value = resize(term.value(), term.extension(), sum);
        if (term.factor() != null) {
            value = op(multiply, value, resize(term.factor(), term.factorExtension(), sum));
        }
        return term.scale() == 1 ? value : op(multiply, value, function().constant(sum.type(), term.scale()));
    }

    private Node resize(Node value, Extension extension, LinearSum sum) {
        return sum.isPair() ? extension.apply(this, value) : value.type().dwords() == 2 ? low(value) : value;
    }

    boolean isDivergent(Summand term) {
        return divergence.holds(term.value()) || (term.factor() != null && divergence.holds(term.factor()));
    }

    boolean isDivergent(LinearSum sum) {
        for (int i = 0; i < sum.size(); i++) {
            if (isDivergent(sum.term(i))) {
                return true;
            }
        }
        return false;
    }

    /** Whether a sum is of a scalar base and an unsigned dword, which an instruction takes as they are. */
    boolean hasScalarBase(Node sum) {
        return sum.is(Op.ADD64) && !divergence.holds(sum.arg(0)) && known.fitsUnsigned(sum.arg(1), 32);
    }

    // Costs, in instructions.

    int costOfAddition(boolean isPair, boolean isVector) {
        return !isPair || (isVector ? addsPairs : addsScalarPairs) ? 1 : 2;
    }

    int cost(LinearSum sum) {
        int cost = 0;
        for (int i = 0; i < sum.size(); i++) {
            Summand term = sum.term(i);
            boolean isVector = isDivergent(term);
            cost += i == 0 ? 0 : costOfAddition(sum.isPair(), isVector);
            cost += term.factor() != null ? (sum.isPair() ? 3 : 2) : term.extension() == Extension.NONE ? 0 : 1;
            cost += term.scale() == 1 ? 0 : Long.bitCount(term.scale()) == 1 ? 1 : 2;
        }
        return cost;
    }

    /** What would be saved, each time that a block in this loop or in none runs, if only the terms of a value were needed. */
    int costAsWritten(Node value, LinearSum sum, @Nullable Loop loop) {
        return costAsWritten(value, sum, loop, 0);
    }

    private int costAsWritten(Node value, LinearSum sum, @Nullable Loop loop, int depth) {
        int own = cost(value);
        if (own < 0 || depth == MAX_DEPTH || value.block().loop() != loop || sum.mentions(value)) {
            return 0;
        }
        boolean isExtension = value.is(Op.TUPLE);
        // A sign extension reads its dword twice.
        int ownUses = isExtension && Extension.of(value) == Extension.SIGN ? 2 : 1;
        int below = 0;
        for (int i = 0; i < (isExtension ? 1 : 2); i++) {
            below += value.arg(i).uses() == ownUses ? costAsWritten(value.arg(i), sum, loop, depth + 1) : 0;
        }
        return below == 0 && loop != null && Invariance.holds(value, loop) ? 0 : own + below;
    }

    /** Negative for an operation that no sum stands for. */
    private int cost(Node node) {
        boolean isVector = divergence.holds(node);
        return switch (node.op()) {
            case ADD64 -> isVector && hasScalarBase(node) ? 0 : costOfAddition(true, isVector);
            case SUB64 -> 2;
            // The vector unit does an extension, a shift and an addition in one multiply-add, or the last two at once.
            case TUPLE -> Extension.of(node) == Extension.NONE ? -1 : isVector && isFree(node) ? 0 : 1;
            case SHL64 -> isVector && (addsPairs || Extension.of(node.arg(0)) != Extension.NONE) ? 0 : 1;
            case UMULWIDE, SMULWIDE -> isVector ? 1 : 2;
            case MUL64 -> 4;
            case MUL32 -> isVector ? 2 : 1;
            case ADD32, SUB32, SHL32 -> 1;
            case OR32, XOR32 -> known.hasDisjointArguments(node) ? 1 : -1;
            default -> -1;
        };
    }

    private boolean isFree(Node extension) {
        return !addsPairs || Extension.of(extension) == Extension.ZERO;
    }
}
