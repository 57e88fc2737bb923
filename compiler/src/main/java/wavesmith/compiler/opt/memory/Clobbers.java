package wavesmith.compiler.opt.memory;

import java.util.ArrayList;
import java.util.List;
import wavesmith.compiler.analysis.Addresses;
import wavesmith.compiler.analysis.Aliasing;
import wavesmith.compiler.ir.Access;
import wavesmith.compiler.ir.AddressSpace;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.ControlFlow;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Loop;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.isa.Format;
import wavesmith.isa.Opcode;
import wavesmith.isa.Trait;

/**
 * Marks the global loads that no write can come before, so that the scalar cache, which vector stores do not update,
 * may serve them.
 *
 * <p>Sets of writes are masks, with a bit for each kind that {@link Aliasing} can tell apart. A barrier writes nothing itself: all
 * waves of a workgroup reach the same one, so what they wrote before it lies on a path to it.
 */
public final class Clobbers {
    private static final long EVERYTHING = -1;

    private static final int MAX_KINDS = 24;

    private final List<Access> kinds = new ArrayList<>();

    private Clobbers() {}

    public static void run(Function function) {
        ControlFlow.analyse(function);
        new Clobbers().markLoads(function);
    }

    private void markLoads(Function function) {
        List<Block> blocks = function.blocks();
        long[] writtenIn = writtenInLoops(blocks);
        long[] writtenAfter = new long[blocks.size()];
        for (Block block : blocks) {
            long written = function.isKernel() ? writtenIn[block.index()] : EVERYTHING;
            for (Block predecessor : block.predecessors()) {
                written |= writtenAfter[predecessor.index()];
            }
            for (Node node = block.first(); node != null; node = node.next()) {
                if (node.is(Op.LOAD)) {
                    mark(node, written);
                }
                written |= writtenBy(node);
            }
            writtenAfter[block.index()] = written;
        }
    }

    /** By the index of each loop's header. Going backwards, a loop is complete when its header is reached. */
    private long[] writtenInLoops(List<Block> blocks) {
        long[] written = new long[blocks.size()];
        for (int i = blocks.size() - 1; i >= 0; i--) {
            Loop loop = blocks.get(i).loop();
            if (loop == null) {
                continue;
            }
            int header = loop.header().index();
            for (Node node = blocks.get(i).first(); node != null; node = node.next()) {
                written[header] |= writtenBy(node);
            }
            Loop parent = loop.parent();
            if (header == i && parent != null) {
                written[parent.header().index()] |= written[header];
            }
        }
        return written;
    }

    private void mark(Node load, long written) {
        Access access = load.access();
        if (!access.isSimple()) {
            return;
        }
        if (Addresses.rootOf(load.arg(0)).is(Op.INPUT) && access.space() == AddressSpace.CONSTANT) {
            // All arguments are alike, so that the fields of a structure merge with their neighbours.
            load.setDetail(Access.constant(access.bytes(), access.alignment()));
        } else if (access.space() == AddressSpace.CONSTANT || access.is(Access.INVARIANT)) {
            load.setDetail(access.with(Access.INVARIANT | Access.UNCLOBBERED));
        } else if (access.space() == AddressSpace.GLOBAL && !isAmong(written, access)) {
            load.setDetail(access.with(Access.UNCLOBBERED));
        }
    }

    private long writtenBy(Node node) {
        if (!node.has(Flags.WRITES | Flags.PINNED) || !node.has(Flags.READS | Flags.WRITES)) {
            return 0;
        }
        if (node.detail() instanceof Access access && (!node.is(Op.MACHINE) || movesData(node.opcode()))) {
            if (!AddressSpace.overlap(access.space(), AddressSpace.GLOBAL)) {
                return 0;
            }
            // What an atomic or volatile access reads may announce writes from elsewhere.
            return node.uses() > 0 ? EVERYTHING : kindOf(access);
        }
        return node.is(Op.MACHINE) && !movesData(node.opcode()) ? 0 : EVERYTHING;
    }

    private static boolean movesData(Opcode opcode) {
        return opcode.format() != Format.DS && (opcode.has(Trait.STORE) || opcode.has(Trait.LOAD));
    }

    private long kindOf(Access write) {
        for (int i = 0; i < kinds.size(); i++) {
            Access kind = kinds.get(i);
            if (kind.object() == write.object()
                    && kind.space() == write.space()
                    && kind.tags().equals(write.tags())) {
                return 1L << i;
            }
        }
        return kinds.size() < MAX_KINDS && kinds.add(write) ? 1L << (kinds.size() - 1) : EVERYTHING;
    }

    private boolean isAmong(long written, Access load) {
        for (long rest = written; rest > 0; rest &= rest - 1) {
            if (Aliasing.mayAlias(kinds.get(Long.numberOfTrailingZeros(rest)), load)) {
                return true;
            }
        }
        return written == EVERYTHING;
    }
}
