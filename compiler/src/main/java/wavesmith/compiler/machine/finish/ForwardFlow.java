package wavesmith.compiler.machine.finish;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.object.code.CodeBlock;
import wavesmith.compiler.object.code.CodeFunction;

/**
 * Rewrites each block from a state that flows along the wave's edges. A block is rewritten again, from its original
 * instructions, only when a back edge brings something new; the state at its entry only grows, so this ends.
 *
 * @param <S> an immutable state
 */
abstract class ForwardFlow<S> {
    /** How many blocks back an edge may lead and still be followed at once. Others wait, or deep nests would take quadratic time. */
    private static final int SHORT_LOOP = 128;

    /** Notes the block's changes in {@code edit}, and returns the state at its end. */
    abstract S rewrite(CodeBlock block, S entry, BlockEdit edit);

    /** A state that covers both; {@code known} itself if it already does. */
    abstract S join(S known, S incoming);

    final void flow(CodeFunction function, S atEntry) {
        List<CodeBlock> layout = function.layout();
        int count = layout.size();
        int[] positions = positions(function);
        List<@Nullable S> entries = new ArrayList<>(count);
        for (int position = 0; position < count; position++) {
            entries.add(null);
        }
        BlockEdit[] edits = new BlockEdit[count];
        boolean[] stale = new boolean[count];
        arrive(entries, stale, 0, atEntry);
        int postponed = count;
        for (int position = 0; position < count; ) {
            S entry = entries.get(position);
            int next = position + 1;
            if (stale[position] && entry != null) {
                stale[position] = false;
                CodeBlock block = layout.get(position);
                edits[position] = new BlockEdit(block);
                S exit = rewrite(block, entry, edits[position]);
                if (block.fallsThrough() && next < count) {
                    arrive(entries, stale, next, exit);
                }
                int target = block.branchTarget();
                if (target != CodeBlock.NONE && arrive(entries, stale, positions[target], exit)) {
                    if (position - positions[target] <= SHORT_LOOP) {
                        next = Math.min(next, positions[target]);
                    } else {
                        postponed = Math.min(postponed, positions[target]);
                    }
                }
            }
            position = next < count ? next : postponed;
            postponed = next < count ? postponed : count;
        }
        for (BlockEdit edit : edits) {
            if (edit != null) {
                edit.apply();
            }
        }
    }

    /** Each block's place in the layout, by block id. */
    static int[] positions(CodeFunction function) {
        int[] positions = new int[function.blockIds()];
        List<CodeBlock> layout = function.layout();
        for (int i = 0; i < layout.size(); i++) {
            positions[layout.get(i).id()] = i;
        }
        return positions;
    }

    private boolean arrive(List<@Nullable S> entries, boolean[] stale, int position, S state) {
        S known = entries.get(position);
        S joined = known == null || known == state ? state : join(known, state);
        if (joined == known) {
            return false;
        }
        entries.set(position, joined);
        stale[position] = true;
        return true;
    }
}
