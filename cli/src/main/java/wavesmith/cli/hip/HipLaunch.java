package wavesmith.cli.hip;

import static wavesmith.cli.hip.CMemory.NULL;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;

/** The module and the memory of one launch on a GPU, which are released however it ends. */
final class HipLaunch implements AutoCloseable {
    /** A buffer of the user's, its copy outside Java's heap, and its address on the GPU. */
    private record Allocation(byte[] contents, long staging, long address) {}

    private final HipLibrary hip;
    private final CMemory memory = new CMemory();
    private final List<Allocation> allocations = new ArrayList<>();
    private long module = NULL;

    HipLaunch(HipLibrary hip) {
        this.hip = hip;
    }

    /** Loads the code object, and returns the handle of one kernel. */
    long load(byte[] codeObject, String kernel, String deviceTarget) {
        long handle = memory.words(NULL);
        try {
            hip.call(HipFunction.LOAD_MODULE, handle, memory.copyOf(codeObject));
        } catch (HipException e) {
            throw new HipException(e.reason() + "\n  note: the code must be for this GPU, " + deviceTarget
                    + ", and of a code object version that the runtime knows; AMD_LOG_LEVEL=3 shows its reasons");
        }
        module = CMemory.wordAt(handle);
        hip.call(HipFunction.FIND_KERNEL, handle, module, memory.text(kernel));
        return CMemory.wordAt(handle);
    }

    /** The runtime lays out the arguments, and adds the hidden ones, by the code object's metadata. */
    void run(long kernel, LaunchShape shape, List<KernelCall.Parameter> parameters) {
        long values = memory.words(LongStream.concat(parameters.stream().mapToLong(this::valueOf), LongStream.of(NULL))
                .toArray());
        LongStream.Builder arguments = LongStream.builder().add(kernel);
        Arrays.stream(shape.global()).forEach(arguments);
        Arrays.stream(shape.local()).forEach(arguments);
        // The default stream; no packed arguments, no events and no flags.
        LongStream.of(shape.sharedBytes(), NULL, values, NULL, NULL, NULL, 0).forEach(arguments);
        hip.call(HipFunction.LAUNCH, arguments.build().toArray());
        hip.call(HipFunction.SYNCHRONIZE);
        for (Allocation buffer : allocations) {
            hip.call(HipFunction.COPY_TO_HOST, buffer.staging, buffer.address, sizeOf(buffer.contents));
            CMemory.at(buffer.staging, buffer.contents.length).get(buffer.contents);
        }
    }

    private long valueOf(KernelCall.Parameter parameter) {
        return switch (parameter) {
            case KernelCall.Value(byte[] bytes) -> memory.copyOf(bytes);
            case KernelCall.Buffer(byte[] contents) -> memory.words(upload(contents));
            case KernelCall.Local(int size) -> memory.words(size);
            case KernelCall.NullPointer() -> memory.words(NULL);
            case KernelCall.OpenClObject(String description) -> throw new IllegalArgumentException(description);
        };
    }

    private long upload(byte[] contents) {
        long staging = memory.copyOf(contents);
        long handle = memory.words(NULL);
        hip.call(HipFunction.ALLOCATE, handle, sizeOf(contents));
        long address = CMemory.wordAt(handle);
        allocations.add(new Allocation(contents, staging, address));
        hip.call(HipFunction.COPY_TO_DEVICE, address, staging, sizeOf(contents));
        return address;
    }

    /** A buffer has at least one byte, since HIP would give a null pointer for an empty one. */
    private static long sizeOf(byte[] contents) {
        return Math.max(1, contents.length);
    }

    /** After a failed launch these calls fail too, and must not hide the first failure. */
    @Override
    public void close() {
        allocations.forEach(buffer -> hip.attempt(HipFunction.FREE, buffer.address));
        if (module != NULL) {
            hip.attempt(HipFunction.UNLOAD_MODULE, module);
        }
        memory.close();
    }
}
