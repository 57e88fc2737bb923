package wavesmith.cli.hip;

import java.nio.file.Path;
import java.util.Map;
import wavesmith.isa.object.CodeObject;
import wavesmith.isa.object.KernelMetadata;

/** The first GPU that the HIP runtime shows. {@code HIP_VISIBLE_DEVICES} decides which that is. */
public final class HipDevice {
    // The layout of hipDeviceProp_tR0600, whose name carries its version so that it never changes.
    static final int PROPERTIES_SIZE = 1472;
    static final int NAME_OFFSET = 0;
    static final int TARGET_OFFSET = 1160;

    private final HipLibrary hip;
    private final String name;
    private final String target;

    private HipDevice(HipLibrary hip) {
        this.hip = hip;
        try (CMemory memory = new CMemory()) {
            long count = memory.words(0);
            int status = hip.attempt(HipFunction.INIT, 0);
            if (status == HipLibrary.SUCCESS) {
                status = hip.attempt(HipFunction.DEVICE_COUNT, count);
            }
            if (status != HipLibrary.SUCCESS || CMemory.at(count, Integer.BYTES).getInt() == 0) {
                throw new HipException("the HIP runtime finds no GPU"
                        + (status == HipLibrary.SUCCESS ? "" : ": " + hip.errorName(status))
                        + "\n  note: it needs the amdgpu driver, and the right to open /dev/kfd and /dev/dri,"
                        + " which the group 'render' usually has");
            }
            long properties = memory.copyOf(new byte[PROPERTIES_SIZE]);
            hip.call(HipFunction.DEVICE_PROPERTIES, properties, 0);
            name = CMemory.textAt(properties + NAME_OFFSET);
            target = CMemory.textAt(properties + TARGET_OFFSET);
        }
    }

    /**
     * Opens the GPU through the runtime that is installed.
     *
     * @throws HipException if there is no runtime or no GPU
     */
    public static HipDevice open(Map<String, String> environment) {
        return new HipDevice(HipLibrary.find(environment));
    }

    /**
     * Opens the GPU through this copy of {@code libamdhip64}.
     *
     * @throws HipException if it is no such library, or finds no GPU
     */
    public static HipDevice open(Path library) {
        return new HipDevice(HipLibrary.at(library));
    }

    /** The product's name, such as "AMD Instinct MI300X". */
    public String name() {
        return name;
    }

    /** The target id, such as {@code gfx942:sramecc+:xnack-}. */
    public String target() {
        return target;
    }

    /**
     * Runs a kernel of a freshly loaded code object to its end, and updates the call's buffers.
     *
     * @throws HipException if the call does not fit the kernel, or the runtime reports a failure
     */
    public void run(byte[] codeObject, KernelCall call) {
        CodeObject.Kernel kernel = CodeObject.read(codeObject).kernel(call.kernel());
        if (kernel == null) {
            throw new HipException("the code has no kernel '" + call.kernel() + "'");
        }
        KernelMetadata metadata = kernel.metadata();
        LaunchShape shape = LaunchShape.of(call, metadata);
        try (HipLaunch launch = new HipLaunch(hip)) {
            launch.run(launch.load(CodeObject.loadable(codeObject), metadata.name(), target), shape, call.parameters());
        }
    }
}
