package wavesmith.compiler.analysis;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;

/** What the blocks of analysed source code may write. Each is looked at when it is first asked about. */
public final class Writes {
    /** Looking at more writes than this costs more than a load saved is worth. */
    private static final int MAX_WRITES = 256;

    private final Aliasing aliasing;
    private final List<@Nullable List<Footprint>> byBlock;

    public Writes(Function function, Aliasing aliasing) {
        this.aliasing = aliasing;
        this.byBlock = new ArrayList<>(Collections.nCopies(function.blocks().size(), null));
    }

    /** Null if there are too many. */
    public @Nullable List<Footprint> in(List<Block> blocks) {
        List<Footprint> all = new ArrayList<>();
        for (Block block : blocks) {
            List<Footprint> own = in(block);
            if (all.size() + own.size() > MAX_WRITES) {
                return null;
            }
            all.addAll(own);
        }
        return all;
    }

    private List<Footprint> in(Block block) {
        List<Footprint> found = byBlock.get(block.index());
        if (found == null) {
            found = new ArrayList<>(0);
            for (Node node = block.first(); node != null && found.size() <= MAX_WRITES; node = node.next()) {
                Footprint written = aliasing.writtenBy(node);
                if (written != null) {
                    found.add(written);
                }
            }
            byBlock.set(block.index(), found);
        }
        return found;
    }
}
