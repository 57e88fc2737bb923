package wavesmith.compiler.library;

import org.jspecify.annotations.Nullable;
import wavesmith.compiler.read.LibraryModule;

/** The bytes of a library, which are looked into when a compile first searches it, and then serve all later ones. */
public final class Library {
    private final String name;
    private final byte[] contents;
    private final boolean isFallback;
    private @Nullable LibraryModule module;

    /** A fallback is searched only for names that nothing before it defines. */
    public Library(String name, byte[] contents, boolean isFallback) {
        this.name = name;
        this.contents = contents;
        this.isFallback = isFallback;
    }

    public String name() {
        return name;
    }

    public byte[] contents() {
        return contents;
    }

    public boolean isFallback() {
        return isFallback;
    }

    synchronized LibraryModule open() {
        if (module == null) {
            module = new LibraryModule(contents);
        }
        return module;
    }
}
