package wavesmith.cli.hip;

import java.util.Arrays;
import java.util.List;
import wavesmith.isa.object.KernelMetadata;

/**
 * The sizes to give HIP for a call that fits its kernel. HIP trusts its caller, and a GPU that is given wrong arguments
 * ends the whole process, so everything is checked here first.
 */
record LaunchShape(long[] global, long[] local, long sharedBytes) {
    private static final String LOCAL_POINTER = "dynamic_shared_pointer";

    static LaunchShape of(KernelCall call, KernelMetadata kernel) {
        if (Arrays.stream(call.offset()).anyMatch(offset -> offset != 0)) {
            throw unsupported("a global offset");
        }
        checkParameters(call.parameters(), kernel);
        long[] global = threeOf(call.global());
        return new LaunchShape(global, workgroup(call, global, kernel), sharedBytes(call));
    }

    private static long[] workgroup(KernelCall call, long[] global, KernelMetadata kernel) {
        long[] required = kernel.requiredWorkgroupSize().stream()
                .mapToLong(Integer::longValue)
                .toArray();
        long[] local = threeOf(call.local().length > 0 ? call.local() : required);
        if (required.length > 0 && !Arrays.equals(local, required)) {
            throw new HipException("the kernel requires workgroups of " + Arrays.toString(required) + ", not "
                    + Arrays.toString(local));
        }
        if (required.length == 0 && call.local().length == 0) {
            local[0] = Math.clamp(kernel.maxFlatWorkgroupSize(), 1, global[0]);
            while (global[0] % local[0] != 0) {
                local[0]--;
            }
        }
        if ((double) local[0] * (double) local[1] * (double) local[2] > kernel.maxFlatWorkgroupSize()) {
            throw new HipException("the kernel allows " + kernel.maxFlatWorkgroupSize()
                    + " work items in a workgroup, not " + Arrays.toString(local));
        }
        return local;
    }

    /**
     * HIP ignores the size given for a pointer to LDS, and points it just past the kernel's own LDS, where dynamic LDS
     * begins too. So one such block can be had, as dynamic LDS, but a second would overlap it.
     */
    private static long sharedBytes(KernelCall call) {
        long bytes = call.dynamicLds();
        boolean isTaken = bytes > 0;
        for (KernelCall.Parameter parameter : call.parameters()) {
            if (parameter instanceof KernelCall.Local(int size)) {
                if (isTaken) {
                    throw unsupported("more than one block of LDS whose size is set at the launch");
                }
                isTaken = true;
                bytes = size;
            }
        }
        return bytes;
    }

    private static void checkParameters(List<KernelCall.Parameter> given, KernelMetadata kernel) {
        List<KernelMetadata.Argument> taken =
                kernel.arguments().stream().filter(each -> !each.hidden()).toList();
        if (taken.size() != given.size()) {
            throw new HipException(
                    "the kernel takes " + taken.size() + " arguments, and the launch gives " + given.size());
        }
        for (int i = 0; i < taken.size(); i++) {
            KernelMetadata.Argument argument = taken.get(i);
            if (!fits(given.get(i), argument)) {
                throw new HipException("argument " + i + " is " + argument.valueKind() + " of " + argument.size()
                        + " bytes, and what the launch gives does not fit that");
            }
        }
    }

    private static boolean fits(KernelCall.Parameter parameter, KernelMetadata.Argument argument) {
        boolean isLocal = argument.valueKind().equals(LOCAL_POINTER);
        return switch (parameter) {
            case KernelCall.Value(byte[] bytes) -> !isLocal && bytes.length == argument.size();
            case KernelCall.Local _ -> isLocal;
            case KernelCall.NullPointer _ when isLocal -> throw unsupported("a null pointer to LDS");
            case KernelCall.Buffer _, KernelCall.NullPointer _ -> argument.size() == Long.BYTES;
            case KernelCall.OpenClObject(String description) -> throw unsupported(description);
        };
    }

    private static HipException unsupported(String feature) {
        return new HipException("HIP cannot pass " + feature + "; this launch runs only on the emulator");
    }

    private static long[] threeOf(long[] sizes) {
        long[] three = {1, 1, 1};
        System.arraycopy(sizes, 0, three, 0, sizes.length);
        return three;
    }
}
