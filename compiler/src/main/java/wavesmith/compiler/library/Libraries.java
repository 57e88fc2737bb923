package wavesmith.compiler.library;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The libraries of a compile in the order of search, and the locations of what comes from them.
 *
 * <p>The libraries' offsets follow one another, so that one number tells the file too. That number is made negative,
 * which sets it apart from the module's own offsets and makes inlined code count for the line of its call; or, to find the
 * very place of an error, it is moved above all of those. The code of a part always has its own place.
 *
 * @param keepsPlaces whether inlined code keeps its place in its library
 * @param isWhole whether the module and its parts are a whole program even if they have no kernel
 */
public record Libraries(List<Library> all, boolean keepsPlaces, boolean isWhole) {
    public static final Libraries NONE = new Libraries(List.of(), false, false);

    private static final int KEPT = 1 << 30;

    /** An offset in a library's bytes. */
    public record Place(Library library, int offset) {}

    public Libraries with(Library library) {
        List<Library> more = new ArrayList<>(all);
        more.add(library);
        more.sort(Comparator.comparing(Library::role));
        if (more.stream().mapToLong(each -> each.contents().length + 1L).sum() >= KEPT) {
            throw new IllegalArgumentException("with " + library.name() + ", the libraries are larger than 1 GiB");
        }
        return new Libraries(List.copyOf(more), keepsPlaces, isWhole);
    }

    public Libraries keepingPlaces() {
        return new Libraries(all, true, isWhole);
    }

    public Libraries whole() {
        return new Libraries(all, keepsPlaces, true);
    }

    /** The location of a library's first byte. */
    int start(int index) {
        int start = keepsPlaces || all.get(index).role() == Library.Role.PART ? KEPT : -KEPT;
        for (Library earlier : all.subList(0, index)) {
            start += earlier.contents().length + 1;
        }
        return start;
    }

    /** Null for a location in the module itself. */
    public @Nullable Place placeOf(int location) {
        for (int i = 0; i < all.size(); i++) {
            long offset = (long) location - start(i);
            if (offset >= 0 && offset <= all.get(i).contents().length) {
                return new Place(all.get(i), (int) offset);
            }
        }
        return null;
    }
}
