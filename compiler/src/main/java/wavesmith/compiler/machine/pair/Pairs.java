package wavesmith.compiler.machine.pair;

import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.AddressSpace;
import wavesmith.compiler.ir.Bank;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.machine.operands.PackedSources;
import wavesmith.isa.Feature;
import wavesmith.isa.Opcode;
import wavesmith.isa.Opcodes;
import wavesmith.isa.OperandRules;
import wavesmith.isa.Slot;
import wavesmith.isa.Target;

/** Which values are to lie side by side, and what it costs to have any two as one operand. A value has one partner at most. */
final class Pairs {
    /** Two alike nodes for which one is to stand. */
    record Pack(Node low, Node high, Element element) {}

    private static final Slot FLOAT_SOURCE = Opcode.of(Opcodes.V_ADD_F32).source(0);

    private final Target target;
    private final OperandRules rules;
    private final @Nullable Node[] partners;
    private final boolean[] isHigh;
    private final boolean[] isPacked;

    Pairs(Function function) {
        this.target = function.target();
        this.rules = new OperandRules(target);
        this.partners = new Node[function.nodeCount()];
        this.isHigh = new boolean[function.nodeCount()];
        this.isPacked = new boolean[function.nodeCount()];
    }

    void add(Node low, Node high) {
        partners[low.id()] = high;
        partners[high.id()] = low;
        isHigh[high.id()] = true;
    }

    void add(Pack pack) {
        add(pack.low, pack.high);
        isPacked[pack.high.id()] = !pack.high.is(Op.PHI);
    }

    @Nullable
    Node partner(Node value) {
        return partners[value.id()];
    }

    /** Whether a value has a vector register of its own, which may lie anywhere. */
    boolean isSingle(Node value) {
        return value.bank() == Bank.VECTOR
                && partner(value) == null
                && !value.is(Op.EXTRACT)
                && !value.is(Op.RESULT)
                && !value.is(Op.INPUT)
                && value.type().dwords() == 1;
    }

    /** A number that two values share if an instruction can pick both from one operand. */
    long home(Node value, Element element) {
        Node partner = partner(value);
        if (partner != null) {
            return Math.min(value.id(), partner.id());
        }
        if (element == Element.HALF) {
            return PackedSources.isHighHalf(value) ? value.arg(0).id() : value.id();
        }
        return value.is(Op.EXTRACT)
                ? (value.immediate() / 2 + 1) << 32 | value.arg(0).id()
                : value.id();
    }

    boolean shareHome(Node x, Node y, Element element) {
        return home(x, element) == home(y, element);
    }

    /** Whether a value is the upper one of its home. */
    boolean isUpper(Node value, Element element) {
        if (partner(value) != null) {
            return isHigh[value.id()];
        }
        return element == Element.HALF
                ? PackedSources.isHighHalf(value)
                : value.is(Op.EXTRACT) && value.immediate() % 2 == 1;
    }

    /** The instructions that it takes to have two halves as one operand, shared out among their users. */
    float costOfHalves(Node x, Node y) {
        if (x.isConstant() && y.isConstant()) {
            return 0;
        }
        return (shareHome(x, y, Element.HALF) ? 0 : share(x, y)) + (x.is(Op.FABS16) || y.is(Op.FABS16) ? 2 : 0);
    }

    /** The same for two floats, which are operands of two nodes like {@code user}. */
    float costOfFloats(Node user, Node x, Node y) {
        if (x.isConstant() && y.isConstant()) {
            // A packed instruction has no room for a literal, so that goes to scalar registers.
            return x != y ? 2 * share(x, y) : rules.isInline(FLOAT_SOURCE, x.immediate()) ? 0 : 2 * share(x, y);
        }
        float unfolded = costOfUnfolding(user, x) + (x == y ? 0 : costOfUnfolding(user, y));
        if (!shareHome(x, y, Element.FLOAT)) {
            return unfolded + (movesToJoin(x) + movesToJoin(y)) * share(x, y);
        }
        // Selection sees two as one operand only if one node gives both.
        boolean picksUpper = (partner(x) == null || isPacked[x.id()])
                && !(user.is(Op.FMA32) && target.has(Feature.PACKED_FMA_SELECT_BUG));
        boolean needsMove = isUpper(x, Element.FLOAT) && !picksUpper;
        return unfolded + (needsMove ? (x == y ? 2 : 4) * share(x, y) : 0);
    }

    /** A load from LDS is likely to get another neighbour, with which it shares an instruction. */
    private int movesToJoin(Node value) {
        return isSingle(value) && !(value.is(Op.LOAD) && value.access().space() == AddressSpace.LDS) ? 0 : 1;
    }

    /** A single instruction takes some operations into its operand that a packed one cannot. */
    private static float costOfUnfolding(Node user, Node value) {
        boolean folds = switch (value.op()) {
            case F16_TO_F32 -> user.is(Op.FMA32) || value.uses() == 1;
            case MACHINE -> value.encoding().isDpp();
            default -> false;
        };
        // The other users of an absolute value take it in for nothing, so they share no cost.
        return value.is(Op.FABS32) ? 1 : folds ? share(value, value) : 0;
    }

    private static float share(Node x, Node y) {
        return 1f / Math.max(1, Math.min(x.uses(), y.uses()));
    }
}
