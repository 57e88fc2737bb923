package wavesmith.compiler.library;

import org.jspecify.annotations.Nullable;
import wavesmith.compiler.read.LibraryModule;

/** The bytes of a library, which are looked into when a compile first searches it, and then serve all later ones. */
public final class Library {
    /** What is taken from it. The search goes in this order. */
    public enum Role {
        /** Everything: it is another module of the same program. */
        PART,
        /** What the program uses. */
        LIBRARY,
        /** What the program uses and nothing before it defines. */
        FALLBACK
    }

    private final String name;
    private final byte[] contents;
    private final Role role;
    private @Nullable LibraryModule module;

    public Library(String name, byte[] contents, Role role) {
        this.name = name;
        this.contents = contents;
        this.role = role;
    }

    public String name() {
        return name;
    }

    public byte[] contents() {
        return contents;
    }

    Role role() {
        return role;
    }

    synchronized LibraryModule open() {
        if (module == null) {
            module = new LibraryModule(contents);
        }
        return module;
    }
}
