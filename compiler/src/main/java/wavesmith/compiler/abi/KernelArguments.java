package wavesmith.compiler.abi;

import java.util.List;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Parameter;
import wavesmith.compiler.ir.Refusal;
import wavesmith.compiler.ir.Type;

/** Where a kernel's explicit arguments lie in its argument segment. The hidden arguments follow them. */
public final class KernelArguments {
    /** The alignment of the segment's start. */
    public static final int SEGMENT_ALIGNMENT = 16;

    private static final int HIDDEN_ALIGNMENT = 8;
    private static final int MAX_BYTES = 1 << 30;

    private final int[] offsets;
    private final int size;
    private final int alignment;

    public KernelArguments(Function kernel) {
        List<Parameter> parameters = kernel.parameters();
        offsets = new int[parameters.size()];
        long end = 0;
        int strictest = 1;
        for (int i = 0; i < offsets.length; i++) {
            Parameter parameter = parameters.get(i);
            long offset = Type.alignUp(end, alignmentOf(parameter));
            if (storedType(parameter).size() > MAX_BYTES - offset) {
                throw new Refusal(kernel.location(), "the arguments of " + kernel + " take more than 1 GiB");
            }
            offsets[i] = (int) offset;
            end = offset + storedType(parameter).size();
            strictest = Math.max(strictest, alignmentOf(parameter));
        }
        size = (int) end;
        alignment = strictest;
    }

    /** What the segment holds for a parameter: its value, or for byref the value that it points to. */
    public static Type storedType(Parameter parameter) {
        Type pointee = parameter.pointee();
        return pointee != null && parameter.is(Parameter.BY_REFERENCE) ? pointee : parameter.type();
    }

    private static int alignmentOf(Parameter parameter) {
        boolean isGiven = parameter.is(Parameter.BY_REFERENCE) && parameter.alignment() > 0;
        return isGiven ? parameter.alignment() : storedType(parameter).alignment();
    }

    public int offset(int parameter) {
        return offsets[parameter];
    }

    /** The end of the last explicit argument. */
    public int size() {
        return size;
    }

    /** The strictest alignment of an explicit argument. */
    public int alignment() {
        return alignment;
    }

    /** Where the hidden arguments start. */
    public int hiddenOffset() {
        return (int) Type.alignUp(size, HIDDEN_ALIGNMENT);
    }
}
