package wavesmith.compiler.prepare;

import wavesmith.compiler.analysis.ControlFlow;
import wavesmith.compiler.ir.Access;
import wavesmith.compiler.ir.AddressSpace;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Loop;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;

/**
 * Marks the global loads of a kernel that no write can precede, which may therefore go through the scalar cache. A set
 * of objects is a long with one bit for each, shared where there are too many.
 *
 * <p>A barrier writes nothing by itself: every wave comes to it along the same paths, so what the others wrote before it
 * is in the set already. An atomic read can let in the writes of any path, once something acquires.
 */
final class Clobbers {
    private static final long ALL_OBJECTS = -1L >>> 2;
    private static final long ATOMIC_READ = 1L << 62;
    private static final long ACQUIRE = 1L << 63;

    private final MemoryObjects objects;

    private Clobbers(MemoryObjects objects) {
        this.objects = objects;
    }

    static void markUnclobbered(Function kernel, MemoryObjects objects) {
        ControlFlow.analyse(kernel);
        Clobbers clobbers = new Clobbers(objects);
        long[] sets = clobbers.loopEffects(kernel);
        for (Block block : kernel.blocks()) {
            long written = sets[block.index()];
            for (Block predecessor : block.predecessors()) {
                written |= predecessor.index() < block.index() ? sets[predecessor.index()] : 0;
            }
            for (Node node = block.first(); node != null; node = node.next()) {
                if (node.is(Op.LOAD) && isUnclobbered(node.access(), written)) {
                    node.setDetail(node.access().with(Access.UNCLOBBERED));
                }
                written |= clobbers.effects(node);
            }
            sets[block.index()] = written;
        }
    }

    private static boolean isUnclobbered(Access load, long written) {
        return load.space() == AddressSpace.GLOBAL
                && load.isSimple()
                && !load.is(Access.UNCLOBBERED)
                && (written & bit(load.object())) == 0
                && (written & (ATOMIC_READ | ACQUIRE)) != (ATOMIC_READ | ACQUIRE);
    }

    /** At the index of each loop's header, the effects of the whole loop. */
    private long[] loopEffects(Function kernel) {
        long[] sets = new long[kernel.blocks().size()];
        for (Block block : kernel.blocks().reversed()) {
            Loop loop = block.loop();
            if (loop == null) {
                continue;
            }
            for (Node node = block.first(); node != null; node = node.next()) {
                sets[loop.header().index()] |= effects(node);
            }
            Loop parent = loop.parent();
            if (block.isLoopHeader() && parent != null) {
                sets[parent.header().index()] |= sets[block.index()];
            }
        }
        return sets;
    }

    private static long bit(int object) {
        return object == Access.ANY_OBJECT ? ALL_OBJECTS : 1L << Math.floorMod(object, 62);
    }

    private long effects(Node node) {
        if (node.detail() instanceof Access access) {
            boolean isSynchronizing = !access.isSimple() && node.has(Flags.READS) && !node.is(Op.FENCE);
            return (node.is(Op.LOAD) || node.is(Op.FENCE) ? 0 : writeThrough(node.arg(0)))
                    | (isSynchronizing && (node.uses() > 0 || access.ordering().acquires()) ? ATOMIC_READ : 0)
                    | (access.ordering().acquires() ? ACQUIRE : 0);
        }
        if (!node.has(Flags.WRITES)) {
            return 0;
        }
        if (Transfers.isTransfer(node)) {
            return writeThrough(node.arg(0));
        }
        return node.is(Op.INTRINSIC) && !mayWriteGlobalMemory(node) ? 0 : ALL_OBJECTS;
    }

    private long writeThrough(Node pointer) {
        return AddressSpace.overlap(pointer.type().addressSpace(), AddressSpace.GLOBAL)
                ? bit(objects.objectOf(pointer))
                : 0;
    }

    /** The name tells, even where the declaration has no attributes. */
    private static boolean mayWriteGlobalMemory(Node intrinsic) {
        String name = intrinsic.intrinsic();
        return name.contains("store")
                || name.contains("atomic")
                || name.contains("scatter")
                || name.startsWith("va_")
                || name.startsWith("mem");
    }
}
