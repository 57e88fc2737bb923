package wavesmith.compiler.opt.address;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import wavesmith.compiler.analysis.Addresses;
import wavesmith.compiler.analysis.Extension;
import wavesmith.compiler.analysis.KnownBits;
import wavesmith.compiler.analysis.LikelyDivergence;
import wavesmith.compiler.ir.AddressSpace;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.isa.Format;
import wavesmith.isa.Modifiers;

/**
 * Gives accesses whose addresses differ by a constant one base, and gets each base by the cheapest way. An index that may
 * overflow ends the sum of an address, but is a sum of its own in the arithmetic of dwords, and is reduced as one afterwards.
 */
public final class AddressSharing {
    /** Constants beyond this are seldom offsets. */
    private static final long MAX_OFFSET = 1 << 20;

    /** Accesses through one base, which is worth the sum. The first dominates the others. */
    private record Family(Node base, LinearSum sum, List<Member> members) {}

    private record Member(Node access, long offset) {}

    private final Function function;
    private final KnownBits known;
    private final Linearity linearity;
    private final SumBuilder builder;
    private final Expansion expansion;
    private final ConstantOffsets constants;
    private final LoopSums loopSums;
    private final List<Family> families = new ArrayList<>();
    private final BitSet indices = new BitSet();

    private AddressSharing(Function function, KnownBits known, LikelyDivergence divergence) {
        this.function = function;
        this.known = known;
        linearity = new Linearity(known);
        builder = new SumBuilder(function, known, divergence);
        expansion = new Expansion(linearity);
        constants = new ConstantOffsets(builder, linearity);
        loopSums = new LoopSums(builder, linearity, known, divergence);
    }

    /** Control flow must be analysed, and in normal form. */
    public static void run(Function function, KnownBits known, LikelyDivergence divergence) {
        AddressSharing sharing = new AddressSharing(function, known, divergence);
        sharing.gather();
        sharing.reduceBases();
        if (!sharing.indices.isEmpty()) {
            sharing.reduceIndices();
        }
    }

    /** Lets each access go through the base of an earlier one, if there is one with the same terms. */
    private void gather() {
        SumTable table = new SumTable(function.nodeCount() / 8);
        for (Block block : function.blocks()) {
            for (Node node = block.first(); node != null; node = node.next()) {
                if (node.is(Op.LOAD) || node.is(Op.STORE) || node.is(Op.ATOMIC) || Addresses.isTransposingLoad(node)) {
                    gather(node, table);
                } else if (node.is(Op.MACHINE) && hasBufferOffset(node)) {
                    noteIndex(Addresses.baseOf(node.arg(0)), block);
                }
            }
        }
    }

    private static boolean hasBufferOffset(Node node) {
        return node.opcode().format() == Format.MUBUF
                && Modifiers.has(node.modifiers(), Modifiers.OFFEN)
                && node.arg(0).type().dwords() == 1;
    }

    private void gather(Node access, SumTable table) {
        Node written = Addresses.rootOf(access.arg(0));
        if (written.argCount() == 0 || written.type().dwords() > 2) {
            return;
        }
        LinearSum sum = expansion.of(written, null);
        SumTable.Entry base = table.find(sum, access.block());
        long distance = base == null ? 0 : sum.wrap(sum.constant() - base.constant());
        if (base == null || !isOffset(distance)) {
            base = table.enter(written, sum, sum.constant(), access.block());
            families.add(new Family(written, sum, new ArrayList<>(4)));
            distance = 0;
        }
        for (Node part = access.arg(0); part != written; part = part.arg(0)) {
            distance += Addresses.offsetOf(part);
        }
        families.get(base.number()).members.add(new Member(access, distance));
        rebase(access, base.node(), distance);
    }

    private static boolean isOffset(long constant) {
        return -MAX_OFFSET <= constant && constant <= MAX_OFFSET;
    }

    private void rebase(Node access, Node base, long offset) {
        Node old = access.arg(0);
        boolean keepsOffset = offset == Addresses.offsetOf(old);
        if (keepsOffset && base == Addresses.baseOf(old)) {
            return;
        }
        builder.before(access);
        Node address = builder.plus(base, offset);
        if (keepsOffset && address != base && address.isPlaced()) {
            address.addFlags(old.flags() & Flags.PROMISES);
        }
        access.setArg(0, address);
        removeIfDead(old);
    }

    private void reduceBases() {
        StrengthReduction reduction = new StrengthReduction(builder, expansion, loopSums, known);
        for (Family family : families) {
            Node first = family.members.getFirst().access;
            LinearSum sum = family.sum;
            reduction.moveTo(first);
            int cost = builder.costAsWritten(family.base, sum, first.block().loop());
            SumTable.Entry base = reduction.reduce(family.base, sum, cost);
            base = base != null ? base : keep(first, family.base, sum, reduction);
            for (Member member : family.members) {
                rebase(member.access, base.node(), sum.wrap(member.offset + sum.constant() - base.constant()));
            }
        }
    }

    /** Leaves the arithmetic as it is written, but for its constants. */
    private SumTable.Entry keep(Node access, Node written, LinearSum sum, StrengthReduction reduction) {
        for (int i = 0; i < sum.size(); i++) {
            if (sum.term(i).extension() != Extension.NONE) {
                noteIndex(sum.term(i).value(), access.block());
            }
        }
        // The hardware picks the memory of a flat access before it adds the offset.
        long constant = access.access().space() == AddressSpace.FLAT ? 0 : sum.wrap(constants.in(written));
        return constant == 0 || !isOffset(constant)
                ? reduction.remember(written, sum, sum.constant())
                : reduction.remember(constants.without(written), sum, sum.wrap(sum.constant() - constant));
    }

    private void noteIndex(Node value, Block user) {
        if (value.isPlaced()
                && value.block() == user
                && value.argCount() == 2
                && linearity.ofArguments(value, Extension.NONE) != null) {
            indices.set(value.id());
        }
    }

    private void reduceIndices() {
        StrengthReduction reduction = new StrengthReduction(builder, expansion, loopSums, known);
        for (Block block : function.blocks()) {
            for (Node node = block.first(); node != null; node = node.next()) {
                if (indices.get(node.id())) {
                    reduceIndex(node, reduction);
                }
            }
        }
    }

    private void reduceIndex(Node index, StrengthReduction reduction) {
        reduction.moveTo(index);
        LinearSum sum = expansion.of(index, null);
        SumTable.Entry base = reduction.find(sum);
        int limit = builder.costAsWritten(index, sum, index.block().loop());
        base = base != null ? base : reduction.reduce(index, sum, limit);
        if (base == null || limit <= 1) {
            reduction.remember(index, sum, sum.constant());
            return;
        }
        Node[] arguments = index.args();
        index.replaceWith(builder.plus(base.node(), sum.constant() - base.constant()));
        for (Node argument : arguments) {
            removeIfDead(argument);
        }
    }

    /** Keeps the counts of uses true, by which costs are judged. */
    private static void removeIfDead(Node value) {
        if (!value.isDead()) {
            return;
        }
        ArrayDeque<Node> work = new ArrayDeque<>();
        for (Node node = value; node != null; node = work.poll()) {
            if (node.isPlaced() && node.isDead() && (node.op().hasSignature() || node.is(Op.TUPLE))) {
                Collections.addAll(work, node.args());
                node.remove();
            }
        }
    }
}
