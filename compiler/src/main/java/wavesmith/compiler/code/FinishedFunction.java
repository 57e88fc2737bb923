package wavesmith.compiler.code;

import java.util.List;

/** A function's machine code, with the places that the linker has yet to fill in. It has no padding at either end. */
public final class FinishedFunction {
    private final CodeFunction function;
    private final byte[] code;
    private final List<Fixup> fixups;

    /** Keeps all three. The fixups are in the order of the function's symbolic instructions. */
    public FinishedFunction(CodeFunction function, byte[] code, List<Fixup> fixups) {
        this.function = function;
        this.code = code;
        this.fixups = fixups;
    }

    public String name() {
        return function.name();
    }

    public boolean isKernel() {
        return function.isKernel();
    }

    /** The bytes themselves, not a copy, with zeros where the fixups are. */
    public byte[] code() {
        return code;
    }

    public List<Fixup> fixups() {
        return fixups;
    }

    public ResourceUse resources() {
        return function.resources();
    }

    /** Appends the instructions in LLVM's syntax. Each label is the prefix, such as {@code .LBB3_}, and a number. */
    public void appendAssembly(StringBuilder out, String labelPrefix) {
        new Listing(function, labelPrefix, fixups).appendTo(out);
    }
}
