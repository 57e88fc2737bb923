package wavesmith.compiler.opt.memory;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import wavesmith.compiler.analysis.Aliasing;
import wavesmith.compiler.analysis.Footprint;
import wavesmith.compiler.analysis.Invariance;
import wavesmith.compiler.analysis.Loops;
import wavesmith.compiler.ir.Access;
import wavesmith.compiler.ir.AddressSpace;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Builder;
import wavesmith.compiler.ir.ControlFlow;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Loop;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Type;
import wavesmith.compiler.ir.Variables;

/**
 * Keeps in a register, throughout a loop, the memory that the loop reaches through one unchanging address. It is loaded
 * before the loop, if the first iteration is sure to touch it; and stored after it, if that is sure to write it and nothing
 * else may read it meanwhile.
 */
public final class LoopMemory {
    /** Each such value holds its registers throughout the loop. */
    private static final int MAX_DWORDS = 32;

    private static final int MAX_ACCESSES = 256;

    /** A node is looked at for each loop around it, so only so many of the innermost count. */
    private static final int MAX_LEVELS = 12;

    private final Loop loop;
    private final Builder builder;
    private final Variables variables;
    private final Aliasing aliasing;
    private final List<Block> blocks;
    private final List<Footprint> accesses = new ArrayList<>();

    /** The accesses that the first iteration is sure to reach. */
    private final List<Footprint> certain = new ArrayList<>();

    /** The other loads that cannot fault. */
    private final List<Footprint> harmless = new ArrayList<>();

    /** What the loop's other nodes may read and write. */
    private final List<Footprint> otherReads = new ArrayList<>();

    private final List<Footprint> otherWrites = new ArrayList<>();

    private boolean isTooLong;
    private boolean mayStop;
    private boolean hasLifetimes;
    private int dwords;

    private LoopMemory(Loop loop, Builder builder, Variables variables, Aliasing aliasing) {
        this.aliasing = aliasing;
        this.loop = loop;
        this.builder = builder;
        this.variables = variables;
        this.blocks = Loops.blocksOf(loop);
    }

    /** Tells whether an access has moved. Control flow must be in normal form. */
    public static boolean run(Function function) {
        List<Loop> loops = Loops.innerFirst(function);
        if (loops.isEmpty()) {
            return false;
        }
        if (giveExitsOwnBlocks(function)) {
            ControlFlow.analyse(function);
            loops = Loops.innerFirst(function);
        }
        Builder builder = new Builder(function);
        Variables variables = new Variables(builder);
        Aliasing aliasing = new Aliasing(function);
        boolean hasChanged = false;
        for (Loop loop : loops) {
            if (holdsDeepNest(loop)) {
                continue;
            }
            LoopMemory pass = new LoopMemory(loop, builder, variables, aliasing);
            pass.survey();
            pass.certain.forEach(pass::promote);
            pass.harmless.forEach(pass::promote);
            hasChanged |= pass.dwords > 0;
        }
        if (hasChanged) {
            variables.resolve();
        }
        return hasChanged;
    }

    private static boolean holdsDeepNest(Loop loop) {
        List<Block> blocks = loop.header().function().blocks();
        for (int index = loop.header().index(); index < loop.end(); index++) {
            if (Objects.requireNonNull(blocks.get(index).loop()).depth() >= loop.depth() + MAX_LEVELS) {
                return true;
            }
        }
        return false;
    }

    private static boolean giveExitsOwnBlocks(Function function) {
        boolean hasSplit = false;
        for (Block block : List.copyOf(function.blocks())) {
            Loop loop = block.loop();
            for (int i = 0; loop != null && i < block.successors().size(); i++) {
                if (!loop.contains(block.successor(i))
                        && block.successor(i).predecessors().size() > 1) {
                    block.splitEdge(i);
                    hasSplit = true;
                }
            }
        }
        return hasSplit;
    }

    private void survey() {
        Block reached = Loops.latchOf(loop);
        for (Block block : blocks) {
            reached = Loops.isExiting(block, loop) ? reached.commonDominator(block) : reached;
        }
        for (Block block : blocks) {
            for (Node node = block.first(); node != null && !isTooLong; node = node.next()) {
                if (node.has(Flags.READS | Flags.WRITES)) {
                    survey(node, block.dominates(reached));
                }
            }
        }
    }

    private void survey(Node node, boolean isReached) {
        if (Aliasing.isPlain(node)) {
            Footprint access = aliasing.footprintOf(node);
            accesses.add(access);
            if (isReached && !mayStop) {
                certain.add(access);
            } else if (node.is(Op.LOAD) && access.isInsideVariable()) {
                harmless.add(access);
            }
        } else {
            Footprint read = aliasing.readBy(node);
            Footprint written = aliasing.writtenBy(node);
            otherReads.addAll(read == null ? List.of() : List.of(read));
            otherWrites.addAll(written == null ? List.of() : List.of(written));
            hasLifetimes |= node.marksLifetime();
            mayStop |= written != null && !isSureToReturn(node);
        }
        isTooLong = accesses.size() + otherWrites.size() >= MAX_ACCESSES;
    }

    /** A call or a trap is not. */
    private static boolean isSureToReturn(Node node) {
        return node.detail() instanceof Access
                || Aliasing.isTransfer(node)
                || node.intrinsic().contains("barrier");
    }

    private void promote(Footprint first) {
        Node node = first.node();
        if (!loop.defines(node) || dwords >= MAX_DWORDS || !Invariance.holds(node.arg(0), loop)) {
            return;
        }
        if (node.is(Op.LOAD)
                && (first.access().is(Access.INVARIANT) || node.access().space() == AddressSpace.CONSTANT)) {
            hoist(node);
            return;
        }
        if (isTooLong || Aliasing.mayOverlapAny(otherWrites, first)) {
            return;
        }
        List<Footprint> same = new ArrayList<>();
        boolean isReadElsewhere = Aliasing.mayOverlapAny(otherReads, first);
        for (Footprint other : accesses) {
            if (loop.defines(other.node()) && Aliasing.mayOverlap(other, first)) {
                if (other.isSame(first)
                        && first.hasTypeOf(other)
                        && other.value().type().equals(first.value().type())) {
                    same.add(other);
                } else if (other.node().is(Op.STORE)) {
                    return;
                } else {
                    isReadElsewhere = true;
                }
            }
        }
        if (same.isEmpty()) {
            return;
        }
        if (same.stream().allMatch(access -> access.node().is(Op.LOAD))) {
            hoist(node);
            return;
        }
        if (!certain.contains(first)) {
            return;
        }
        // Once a slot's lifetime has ended, its memory may be another's.
        boolean mayEnd = hasLifetimes && AddressSpace.overlap(node.access().space(), AddressSpace.PRIVATE);
        keepInRegister(
                first,
                same,
                !isReadElsewhere && !mayEnd && !mayStop && same.stream().anyMatch(this::isCertainStore));
    }

    private void hoist(Node load) {
        dwords += Math.ceilDiv(load.access().bytes(), 4);
        Invariance.hoist(load, loop);
    }

    private boolean isCertainStore(Footprint access) {
        return access.node().is(Op.STORE) && certain.contains(access);
    }

    private void keepInRegister(Footprint first, List<Footprint> same, boolean storesAfter) {
        if (!storesAfter && same.stream().noneMatch(access -> access.node().is(Op.LOAD))) {
            return;
        }
        Node address = first.node().arg(0);
        Access access = first.node().access();
        Type type = first.value().type();
        dwords += Math.ceilDiv(access.bytes(), 4);
        Invariance.hoist(address, loop);
        Variables.Cell cell = variables.add(type);
        builder.before(loop.preheader().terminator());
        builder.setLocation(first.node().location());
        variables.write(cell, builder.withDetail(Op.LOAD, type, access, address));
        for (Footprint each : same) {
            builder.before(each.node());
            if (each.node().is(Op.LOAD)) {
                each.node().replaceWith(variables.read(cell));
            } else {
                variables.write(cell, each.value());
            }
        }
        if (storesAfter) {
            same.forEach(each -> each.node().remove());
            storeAtExits(cell, address, access, first.node().location());
        }
    }

    private void storeAtExits(Variables.Cell cell, Node address, Access access, int location) {
        for (Block block : blocks) {
            for (Block exit : block.successors()) {
                if (!loop.contains(exit)) {
                    builder.before(exit.afterPhis());
                    builder.setLocation(location);
                    builder.withDetail(Op.STORE, Type.VOID, access, address, variables.read(cell));
                }
            }
        }
    }
}
