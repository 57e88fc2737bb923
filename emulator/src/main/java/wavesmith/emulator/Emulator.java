package wavesmith.emulator;

import java.util.List;

/**
 * Runs the kernels of one code object, and checks what hardware would leave unchecked: waits,
 * hazards, bounds, and the resources that the descriptor declares.
 */
public final class Emulator {
    private Emulator() {}

    /**
     * Reads a loadable code object, from any compiler.
     *
     * @throws EmulationException if the bytes are no code object for a known target
     */
    public static Emulator load(byte[] codeObject) {
        throw new EmulationException("code objects cannot be loaded yet", null);
    }

    /** Returns the processor that the code is for, such as {@code gfx1100}. */
    public String target() {
        throw new EmulationException("no code object is loaded", null);
    }

    /** Returns the names of the kernels. */
    public List<String> kernels() {
        throw new EmulationException("no code object is loaded", null);
    }

    /**
     * Runs a kernel to its end, on freshly loaded global variables, and updates its buffers.
     *
     * @throws EmulationException if the launch does not fit the kernel, or the code breaks a rule
     */
    public LaunchResult run(Launch launch) {
        throw new EmulationException("no code object is loaded", launch.kernel);
    }
}
