package wavesmith.compiler.ir;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A natural loop. Its blocks are consecutive in the function's order, with the header first. */
public final class Loop {
    private final Block header;
    private @Nullable Loop parent;
    private int depth;
    private int end;

    public Loop(Block header) {
        this.header = header;
    }

    public Block header() {
        return header;
    }

    /** The one block outside the loop that leads into it, once control flow is in normal form. */
    public Block preheader() {
        return Objects.requireNonNull(header.dominator());
    }

    public @Nullable Loop parent() {
        return parent;
    }

    public void setParent(Loop parent) {
        this.parent = parent;
    }

    /** 1 for an outermost loop. */
    public int depth() {
        return depth;
    }

    public void setDepth(int depth) {
        this.depth = depth;
    }

    /** One more than the {@link Block#index()} of the last block. */
    public int end() {
        return end;
    }

    public void setEnd(int end) {
        this.end = end;
    }

    public boolean contains(Block block) {
        return header.index() <= block.index() && block.index() < end;
    }
}
