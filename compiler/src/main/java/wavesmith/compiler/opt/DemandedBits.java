package wavesmith.compiler.opt;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.analysis.Addresses;
import wavesmith.compiler.analysis.KnownBits;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Builder;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Type;

/**
 * One backward sweep that finds which bits of each value matter, and drops the work that only gives others.
 *
 * <p>A demand has one bit for each bit of a value of up to two dwords, and one for each dword of a wider one. A node is
 * reached after all its users, and before anything that it depends on has changed, so known bits still hold for its
 * arguments.
 */
final class DemandedBits {
    private static final long WORD = 0xffff_ffffL;
    private static final int INTEGER_PROMISES =
            Flags.NO_UNSIGNED_WRAP | Flags.NO_SIGNED_WRAP | Flags.EXACT | Flags.DISJOINT | Flags.NON_NEGATIVE;

    private final Function function;
    private final KnownBits known;
    private final Builder builder;
    private long[] demands;

    private DemandedBits(Function function, KnownBits known) {
        this.function = function;
        this.known = known;
        builder = new Builder(function);
        demands = new long[function.nodeCount() * 5 / 4 + 16];
    }

    static void run(Function function, KnownBits known) {
        new DemandedBits(function, known).sweep(function.blocks());
    }

    private void sweep(List<Block> blocks) {
        for (Block block : blocks) {
            for (Node phi = block.first(); block.isLoopHeader() && phi != null && phi.is(Op.PHI); phi = phi.next()) {
                for (int i = 0; i < phi.argCount(); i++) {
                    demand(phi.arg(i), -1);
                }
            }
        }
        for (int i = blocks.size() - 1; i >= 0; i--) {
            Node node = blocks.get(i).last();
            while (node != null) {
                node = visit(node);
            }
        }
    }

    /** Gives the node to visit next. */
    private @Nullable Node visit(Node node) {
        if (node.isDead()) {
            node.remove();
            return node.previous();
        }
        long all = Demands.all(node.type());
        long demand = (node.id() < demands.length ? demands[node.id()] : 0) & all;
        if (demand != all) {
            node.clearFlags(INTEGER_PROMISES);
            Node narrower = demand == 0 ? null : narrow(node, demand);
            if (narrower != null) {
                demand(narrower, demand);
                node.replaceWith(narrower);
                return node.previous();
            }
        }
        boolean takesAll = node.is(Op.PHI) && node.block().isLoopHeader();
        for (int i = 0; i < node.argCount() && !takesAll; i++) {
            Node argument = node.arg(i);
            if (argument.isPlaced()) {
                long needed = Demands.ofArgument(node, i, demand) & Demands.all(argument.type());
                Node source = argument.type().bits() == 32 && needed != WORD && !isSignWord(node)
                        ? bypass(argument, needed)
                        : argument;
                if (source != argument) {
                    node.setArg(i, source);
                }
                demand(source, needed);
            }
        }
        return node.previous();
    }

    /** It has to keep its argument, by which addresses are known to extend that. */
    private static boolean isSignWord(Node node) {
        return node.is(Op.ASHR32) && node.arg(1).isConstant(31);
    }

    private void demand(Node value, long bits) {
        if (value.id() >= demands.length) {
            demands = Arrays.copyOf(demands, function.nodeCount() * 5 / 4);
        }
        demands[value.id()] |= bits;
    }

    /** An existing value that has the same needed bits as a dword, and is no further from the inputs. */
    private Node bypass(Node start, long needed) {
        if (needed == 0) {
            return function.undef(Type.I32);
        }
        Node value = start;
        for (int steps = 0; steps < 4; steps++) {
            int kept = keptArgument(value, needed);
            if (kept < 0) {
                break;
            }
            value = value.arg(kept);
        }
        return value;
    }

    private int keptArgument(Node value, long needed) {
        return switch (value.op()) {
            case AND32 -> (needed & known.possible(value.arg(0)) & ~known.ones(value.arg(1))) == 0 ? 0 : -1;
            case OR32, XOR32 -> otherThanZero(value, needed);
            case ADD32 -> otherThanZero(value, Demands.upToHighest(needed));
            case SBFE32 ->
                value.arg(1).isConstant(0)
                                && value.arg(2).isConstant()
                                && needed >>> (value.arg(2).immediate() & 31) == 0
                        ? 0
                        : -1;
            case PACK16 -> needed >>> 16 == 0 ? 0 : -1;
            default -> -1;
        };
    }

    private int otherThanZero(Node value, long bits) {
        return (known.possible(value.arg(1)) & bits) == 0 ? 0 : (known.possible(value.arg(0)) & bits) == 0 ? 1 : -1;
    }

    /** Cheaper nodes that give the demanded bits, or null. */
    private @Nullable Node narrow(Node node, long demand) {
        builder.before(node);
        if (node.is(Op.LOAD)) {
            return narrowLoad(node, demand);
        }
        if (node.type().bits() == 32) {
            return narrowWord(node, demand);
        }
        if (node.type().bits() != 64 || !node.op().hasSignature()) {
            return null;
        }
        Node undefined = function.undef(Type.I32);
        if (demand >>> 32 == 0) {
            Node low = lowHalf(node, demand);
            return low == null ? null : builder.tuple(low, undefined);
        }
        Node high = (demand & WORD) == 0 ? highHalf(node) : null;
        return high == null ? null : builder.tuple(undefined, high);
    }

    private @Nullable Node narrowWord(Node node, long demand) {
        if (!node.op().hasSignature() || !node.arg(node.argCount() - 1).isConstant()) {
            return null;
        }
        Node last = node.arg(node.argCount() - 1);
        int amount = (int) last.immediate() & 31;
        boolean needsOnlyShifted = (demand & ~(WORD >>> amount)) == 0;
        return switch (node.op()) {
            case ASHR32 -> needsOnlyShifted ? builder.op(Op.LSHR32, node.arg(0), last) : null;
            case FSHR32 -> needsOnlyShifted ? builder.op(Op.LSHR32, node.arg(1), last) : null;
            case SBFE32 ->
                demand >>> amount == 0
                                && node.arg(1).isConstant()
                                && node.arg(1).immediate() + amount <= 32
                        ? builder.op(Op.UBFE32, node.args())
                        : null;
            // The high half of a dword is an operand of its own for many instructions.
            case UBFE32 ->
                demand >>> amount == 0 && node.arg(1).isConstant(16)
                        ? builder.op(Op.LSHR32, node.arg(0), node.arg(1))
                        : null;
            default -> null;
        };
    }

    private @Nullable Node lowHalf(Node node, long demand) {
        Node a = node.arg(0);
        return switch (node.op()) {
            case ADD64 -> builder.op(Op.ADD32, builder.low(a), builder.low(node.arg(1)));
            case SUB64 -> builder.op(Op.SUB32, builder.low(a), builder.low(node.arg(1)));
            case MUL64 -> builder.op(Op.MUL32, builder.low(a), builder.low(node.arg(1)));
            case UMULWIDE, SMULWIDE -> builder.op(Op.MUL32, a, node.arg(1));
            case SHL64 -> isShortShift(node) ? builder.op(Op.SHL32, builder.low(a), node.arg(1)) : null;
            case LSHR64, ASHR64 -> {
                if (!isShortShift(node)) {
                    yield null;
                }
                yield (demand << (known.possible(node.arg(1)) & 31)) >>> 32 == 0
                        ? builder.op(Op.LSHR32, builder.low(a), node.arg(1))
                        : builder.op(Op.FSHR32, builder.high(a), builder.low(a), node.arg(1));
            }
            default -> null;
        };
    }

    private @Nullable Node highHalf(Node node) {
        Node a = node.arg(0);
        return switch (node.op()) {
            case UMULWIDE -> builder.op(Op.UMULHI32, a, node.arg(1));
            case SMULWIDE -> builder.op(Op.SMULHI32, a, node.arg(1));
            case LSHR64 -> isShortShift(node) ? builder.op(Op.LSHR32, builder.high(a), node.arg(1)) : null;
            case ASHR64 -> isShortShift(node) ? builder.op(Op.ASHR32, builder.high(a), node.arg(1)) : null;
            default -> null;
        };
    }

    private boolean isShortShift(Node shift) {
        return (known.possible(shift.arg(1)) & 32) == 0;
    }

    /** Leaves out the unused dwords at both ends of a load. */
    private @Nullable Node narrowLoad(Node load, long demand) {
        int dwords = load.type().dwords();
        long used = Demands.dwordsOf(load.type(), demand);
        int first = Long.numberOfTrailingZeros(used);
        int count = Long.SIZE - Long.numberOfLeadingZeros(used) - first;
        if (count == dwords || !load.access().isSimple()) {
            return null;
        }
        Node address = Addresses.displace(builder, load.arg(0), 4L * first);
        Node part = builder.add(Op.LOAD, Type.dwords(count), 0, address);
        part.copyPayload(load);
        part.setDetail(load.access().part(4L * first, 4 * count));
        Node[] pieces = new Node[dwords - count + 1];
        Arrays.fill(pieces, function.undef(Type.I32));
        pieces[first] = part;
        return builder.tuple(pieces);
    }
}
