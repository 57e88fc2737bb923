package wavesmith.cli.hip;

import java.util.List;

/**
 * One launch, as a launch file gives it.
 *
 * @param global the work items in all, in one to three dimensions
 * @param local those of one workgroup; none leaves the choice to the device
 * @param offset OpenCL's global offset, or none
 */
public record KernelCall(
        String kernel, long[] global, long[] local, long[] offset, int dynamicLds, List<Parameter> parameters) {

    /** An explicit argument. */
    public sealed interface Parameter {}

    public record Value(byte[] bytes) implements Parameter {}

    /** Global memory. The array is overwritten with what the kernel left there. */
    public record Buffer(byte[] contents) implements Parameter {}

    public record Local(int size) implements Parameter {}

    public record NullPointer() implements Parameter {}

    /** Something that only an OpenCL runtime can pass, such as "an image". */
    public record OpenClObject(String description) implements Parameter {}
}
