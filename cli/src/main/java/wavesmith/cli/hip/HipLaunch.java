package wavesmith.cli.hip;

import static java.lang.foreign.MemorySegment.NULL;
import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/** The module and the memory of one launch on a GPU, which are released however it ends. */
final class HipLaunch implements AutoCloseable {
    /** A buffer of the user's, its copy outside Java's heap, and its address on the GPU. */
    private record Allocation(byte[] contents, MemorySegment staging, MemorySegment address) {}

    /** HIP reads a code object, and a value of any type, in place. */
    private static final int ALIGNMENT = 64;

    private final HipLibrary hip;
    private final Arena arena = Arena.ofConfined();
    private final List<Allocation> allocations = new ArrayList<>();
    private MemorySegment module = NULL;

    HipLaunch(HipLibrary hip) {
        this.hip = hip;
    }

    /** Loads the code object, and returns the handle of one kernel. */
    MemorySegment load(byte[] codeObject, String kernel, String deviceTarget) {
        MemorySegment handle = arena.allocate(ADDRESS);
        try {
            hip.call(HipFunction.LOAD_MODULE, handle, copyOf(codeObject));
        } catch (HipException e) {
            throw new HipException(e.reason() + "\n  note: the code must be for this GPU, " + deviceTarget
                    + ", and of a code object version that the runtime knows; AMD_LOG_LEVEL=3 shows its reasons");
        }
        module = handle.get(ADDRESS, 0);
        hip.call(HipFunction.FIND_KERNEL, handle, module, arena.allocateFrom(kernel));
        return handle.get(ADDRESS, 0);
    }

    /** The runtime lays out the arguments, and adds the hidden ones, by the code object's metadata. */
    void run(MemorySegment kernel, LaunchShape shape, List<KernelCall.Parameter> parameters) {
        MemorySegment values = arena.allocate(ADDRESS, parameters.size() + 1L);
        for (int i = 0; i < parameters.size(); i++) {
            values.setAtIndex(ADDRESS, i, valueOf(parameters.get(i)));
        }
        List<Object> arguments = new ArrayList<>(List.of(kernel));
        for (long[] sizes : List.of(shape.global(), shape.local())) {
            arguments.addAll(List.of((int) sizes[0], (int) sizes[1], (int) sizes[2]));
        }
        // The default stream; no packed arguments, no events and no flags.
        arguments.addAll(List.of(shape.sharedBytes(), NULL, values, NULL, NULL, NULL, 0));
        hip.call(HipFunction.LAUNCH, arguments.toArray());
        hip.call(HipFunction.SYNCHRONIZE);
        for (Allocation buffer : allocations) {
            hip.call(HipFunction.COPY_TO_HOST, buffer.staging, buffer.address, buffer.staging.byteSize());
            MemorySegment.copy(buffer.staging, JAVA_BYTE, 0, buffer.contents, 0, buffer.contents.length);
        }
    }

    private MemorySegment valueOf(KernelCall.Parameter parameter) {
        return switch (parameter) {
            case KernelCall.Value(byte[] bytes) -> copyOf(bytes);
            case KernelCall.Buffer(byte[] contents) -> arena.allocateFrom(ADDRESS, upload(contents));
            case KernelCall.Local(int size) -> arena.allocateFrom(JAVA_LONG, size);
            case KernelCall.NullPointer() -> arena.allocateFrom(ADDRESS, NULL);
            case KernelCall.OpenClObject(String description) -> throw new IllegalArgumentException(description);
        };
    }

    private MemorySegment upload(byte[] contents) {
        MemorySegment staging = copyOf(contents);
        MemorySegment handle = arena.allocate(ADDRESS);
        hip.call(HipFunction.ALLOCATE, handle, staging.byteSize());
        MemorySegment address = handle.get(ADDRESS, 0);
        allocations.add(new Allocation(contents, staging, address));
        hip.call(HipFunction.COPY_TO_DEVICE, address, staging, staging.byteSize());
        return address;
    }

    /** It has at least one byte, since HIP would give a null pointer for an empty buffer. */
    private MemorySegment copyOf(byte[] bytes) {
        return arena.allocate(Math.max(1, bytes.length), ALIGNMENT).copyFrom(MemorySegment.ofArray(bytes));
    }

    /** After a failed launch these calls fail too, and must not hide the first failure. */
    @Override
    public void close() {
        allocations.forEach(buffer -> hip.attempt(HipFunction.FREE, buffer.address));
        if (!module.equals(NULL)) {
            hip.attempt(HipFunction.UNLOAD_MODULE, module);
        }
        arena.close();
    }
}
