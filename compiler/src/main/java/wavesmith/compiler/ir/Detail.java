package wavesmith.compiler.ir;

import java.util.List;

/** What a node needs to say beyond its arguments and its immediate. Details are shared, and never changed by passes. */
public interface Detail {
    /** The values of a switch, zero-extended: case {@code i} goes to successor {@code i + 1}. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared, and too many to box.
    record Cases(long[] values) implements Detail {}

    /** The mask of a shuffle, or the path into an aggregate. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared, and too many to box.
    record Indices(int[] values) implements Detail {}

    /** How a call passes each argument; those from {@code fixedCount} on are variadic. */
    record CallSite(List<Parameter> parameters, Parameter result, int fixedCount) implements Detail {}

    /** The string in a metadata argument of an intrinsic, such as a register's name or a rounding mode. */
    record Text(String value) implements Detail {}

    /**
     * An inline assembly statement as LLVM IR has it. Its {@link Flags} tell whether it has side effects. A statement
     * with labels, whose constraints are {@code !i}, gives a struct: its result, if it has one, and then the number of
     * the label that it went to, from 1, or 0 if it fell through.
     *
     * @param parameters one for each argument; that of an indirect operand has its element type as the pointee
     */
    record AssemblyText(String template, String constraints, List<Parameter> parameters, ModuleAssembly module)
            implements Detail {}
}
