package wavesmith.compiler.machine.schedule;

import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.object.code.Accesses;

/**
 * The requests of a kernel's author about the order of instructions. Each names classes of instructions by a mask, and
 * travels as a soft wait for nothing, with the request in the bits that {@link Accesses} leaves free.
 */
public final class Directives {
    static final int ALU = 1;
    static final int VALU = 1 << 1;
    static final int SALU = 1 << 2;
    static final int MATRIX = 1 << 3;
    static final int VECTOR_MEMORY = 1 << 4;
    static final int VECTOR_READ = 1 << 5;
    static final int VECTOR_WRITE = 1 << 6;
    static final int LDS = 1 << 7;
    static final int LDS_READ = 1 << 8;
    static final int LDS_WRITE = 1 << 9;
    static final int TRANS = 1 << 10;

    private static final int CLASSES = (1 << 11) - 1;
    private static final int MOST_MEMBERS = (1 << 10) - 1;
    static final int PIPELINES = 1 << 4;

    private static final int BARRIER = 1 << 4;
    private static final int GROUP = 1 << 5;
    private static final int MASK_SHIFT = 6;
    private static final int SIZE_SHIFT = 17;
    private static final int PIPELINE_SHIFT = 27;

    private Directives() {}

    /** {@code llvm.amdgcn.sched.barrier}: only the classes in the mask may cross. */
    public static int barrier(long mask) {
        return (mask & CLASSES) == 0 ? Accesses.NO_MOTION : BARRIER | (int) (mask & CLASSES) << MASK_SHIFT;
    }

    /** {@code llvm.amdgcn.sched.group.barrier}: so many earlier instructions of these classes are next in a pipeline. */
    public static int group(long mask, long size, long pipeline) {
        return GROUP
                | (int) (mask & CLASSES) << MASK_SHIFT
                | Math.clamp(size, 0, MOST_MEMBERS) << SIZE_SHIFT
                | Math.floorMod(pipeline, PIPELINES) << PIPELINE_SHIFT;
    }

    /** Whether a node is a group, or a barrier that lets something cross. */
    static boolean isDirective(Node node) {
        return node.has(Flags.SOFT_WAIT) && (node.immediate() & (BARRIER | GROUP)) != 0;
    }

    static boolean isGroup(Node node) {
        return node.has(Flags.SOFT_WAIT) && (node.immediate() & GROUP) != 0;
    }

    static boolean isFullBarrier(Node node) {
        return node.has(Flags.SOFT_WAIT) && (node.immediate() & Accesses.NO_MOTION) != 0;
    }

    static int mask(Node directive) {
        return (int) (directive.immediate() >> MASK_SHIFT) & CLASSES;
    }

    static int size(Node group) {
        return (int) (group.immediate() >> SIZE_SHIFT) & MOST_MEMBERS;
    }

    static int pipeline(Node group) {
        return (int) (group.immediate() >> PIPELINE_SHIFT);
    }
}
