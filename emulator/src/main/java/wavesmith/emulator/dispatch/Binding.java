package wavesmith.emulator.dispatch;

import java.lang.foreign.MemorySegment;

/** What the user gave for one explicit kernel argument. */
public sealed interface Binding {
    /** Bytes that are copied into the argument segment. */
    record Value(MemorySegment bytes) implements Binding {}

    /** Global memory that is passed by address. */
    record Buffer(MemorySegment contents) implements Binding {}

    /** LDS that is passed by address. */
    record Local(int bytes) implements Binding {}

    /** A null pointer of the argument's address space. */
    record Null() implements Binding {}
}
