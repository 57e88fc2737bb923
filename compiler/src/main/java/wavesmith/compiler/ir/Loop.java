package wavesmith.compiler.ir;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A natural loop. Its blocks are consecutive in the function's order, with the header first. */
public final class Loop {
    private final Block header;
    private @Nullable Loop parent;
    /** An ancestor, or the loop itself if it has none, as in Myers, "An Applicative Random-Access Stack". */
    private Loop shortcut = this;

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

    /** Works out the depth, once the parent has done so. */
    public void settle() {
        if (parent == null) {
            depth = 1;
            return;
        }
        depth = parent.depth + 1;
        Loop far = parent.shortcut;
        shortcut = parent.depth - far.depth == far.depth - far.shortcut.depth ? far.shortcut : parent;
    }

    /** The outermost of this loop and those around it whose header comes after a block; this loop if there is none. */
    public Loop outermostAfter(int blockIndex) {
        Loop loop = this;
        while (loop.parent != null && loop.parent.header.index() > blockIndex) {
            loop = loop.shortcut.header.index() > blockIndex ? loop.shortcut : loop.parent;
        }
        return loop;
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

    /** Whether the value is computed inside the loop. Any other is the same in all its iterations. */
    public boolean defines(Node value) {
        return value.isPlaced() && contains(value.block());
    }
}
