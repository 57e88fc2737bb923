package wavesmith.compiler.ir;

/** A function or a global variable: something with a name and an address. */
public abstract sealed class Symbol implements Detail permits Function, Variable {
    /** How the symbol binds when objects are linked. */
    public enum Linkage {
        /** Has no symbol table entry. */
        PRIVATE,
        INTERNAL,
        /** May be dropped if unused; every definition does the same. */
        LINK_ONCE,
        /** Another object's definition may win. */
        WEAK,
        EXTERNAL;

        public boolean isLocal() {
            return this == PRIVATE || this == INTERNAL;
        }
    }

    /** Who can see the symbol once the object is loaded. */
    public enum Visibility {
        DEFAULT,
        PROTECTED,
        HIDDEN
    }

    private String name;
    private int location;
    private Linkage linkage = Linkage.EXTERNAL;
    private Visibility visibility = Visibility.DEFAULT;
    private String section = "";
    private int alignment;
    private boolean isRetained;

    Symbol(String name, int location) {
        this.name = name;
        this.location = location;
    }

    public final String name() {
        return name;
    }

    /** Only for a symbol that is local, and has met another of its name. */
    public final void rename(String newName) {
        name = newName;
    }

    /** The offset of its definition in the input. */
    public final int location() {
        return location;
    }

    public final void setLocation(int location) {
        this.location = location;
    }

    public final Linkage linkage() {
        return linkage;
    }

    public final void setLinkage(Linkage linkage) {
        this.linkage = linkage;
    }

    public final Visibility visibility() {
        return visibility;
    }

    public final void setVisibility(Visibility visibility) {
        this.visibility = visibility;
    }

    /** The section that the input names, or an empty string. */
    public final String section() {
        return section;
    }

    public final void setSection(String section) {
        this.section = section;
    }

    /** In bytes; 0 for a function that asks for none. */
    public final int alignment() {
        return alignment;
    }

    public final void setAlignment(int alignment) {
        this.alignment = alignment;
    }

    /** Whether the symbol stays although nothing in the program refers to it. */
    public final boolean isRetained() {
        return isRetained;
    }

    public final void retain() {
        isRetained = true;
    }

    public abstract boolean isDefined();

    /** Whether the loader decides the address, so that code must fetch it from the global offset table. */
    public final boolean isPreemptible() {
        return !linkage.isLocal() && visibility == Visibility.DEFAULT;
    }

    @Override
    public final String toString() {
        return "@" + name;
    }
}
