package wavesmith.compiler.opt.loop;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.analysis.FloatEvaluator;
import wavesmith.compiler.analysis.Loops;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Builder;
import wavesmith.compiler.ir.Edges;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Loop;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Type;

/**
 * A sum or product of floats that a loop gathers in one phi, and whose operation may be reassociated. Unrolled
 * iterations can then take turns at several partial results, and need not wait for each other.
 *
 * @param step gives the phi its next value; nothing else in the loop looks at either
 * @param combiner what joins two partial results
 */
record Reduction(Node phi, Node step, Op combiner) {
    /** With more, the iterations overlap well enough as they are. */
    private static final int MAX_PHIS = 3;

    /** Those that are worth splitting in a loop of one block. */
    static List<Reduction> of(Loop loop) {
        List<Node> phis = Edges.phis(loop.header());
        List<Reduction> reductions = new ArrayList<>();
        for (Node phi : phis.size() <= MAX_PHIS && Loops.latchOf(loop) == loop.header() ? phis : List.<Node>of()) {
            Node step = phi.arg(loop.header().edgeFrom(loop.header()));
            Op combiner =
                    loop.defines(step) && phi.uses() == 1 && isPlainFloat(phi.type()) ? combinerOf(step, phi) : null;
            if (combiner != null && usesInside(step, loop.header()) == 1) {
                reductions.add(new Reduction(phi, step, combiner));
            }
        }
        return reductions;
    }

    private static boolean isPlainFloat(Type type) {
        return type.equals(Type.FLOAT) || type.equals(Type.DOUBLE);
    }

    private static @Nullable Op combinerOf(Node step, Node phi) {
        boolean mayReassociate = step.has(Flags.REASSOCIATE);
        return switch (step.op()) {
            case FADD, FMUL -> mayReassociate && (step.arg(0) == phi || step.arg(1) == phi) ? step.op() : null;
            case INTRINSIC ->
                mayReassociate && step.intrinsic().equals("fmuladd") && step.argCount() == 3 && step.arg(2) == phi
                        ? Op.FADD
                        : null;
            default -> null;
        };
    }

    private static int usesInside(Node value, Block block) {
        int uses = 0;
        for (Node node = block.first(); node != null; node = node.next()) {
            for (int i = 0; i < node.argCount(); i++) {
                uses += node.arg(i) == value ? 1 : 0;
            }
        }
        return uses;
    }

    /** What a further partial result starts with. */
    Node identity(Function function) {
        return Objects.requireNonNull(FloatEvaluator.constant(function, phi.type(), combiner == Op.FMUL ? 1 : -0.0));
    }

    Node combine(Builder builder, Node first, Node second) {
        Node total = builder.add(combiner, phi.type(), 0, first, second);
        total.addFlags(step.flags() & Flags.FAST_MATH);
        return total;
    }
}
