package wavesmith.emulator.dispatch;

import java.util.List;
import wavesmith.emulator.texture.TexelFormat;

/** What the user gave for one explicit kernel argument. */
public sealed interface Binding {
    /** Bytes that are copied into the argument segment. */
    record Value(byte[] bytes) implements Binding {}

    /** Global memory that is passed by address. */
    record Buffer(HostArray contents) implements Binding {}

    /** LDS that is passed by address. */
    record Local(int bytes) implements Binding {}

    /** Global memory that is passed through an image resource. */
    record Image(HostArray texels, TexelFormat format, int hsaType, List<Integer> size) implements Binding {}

    /** The bits of an OpenCL sampler, which is passed as a sampler resource. */
    record Sampler(int bits) implements Binding {}

    /** A null pointer of the argument's address space. */
    record Null() implements Binding {}
}
