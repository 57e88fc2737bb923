package wavesmith.emulator;

import java.util.List;
import wavesmith.emulator.dispatch.Dispatch;
import wavesmith.emulator.dispatch.InstructionFault;
import wavesmith.emulator.dispatch.LoadedObject;
import wavesmith.emulator.inspect.Defect;
import wavesmith.emulator.inspect.Inspection;
import wavesmith.emulator.state.Fault;

/**
 * Runs the kernels of one code object, and checks what hardware would leave unchecked: waits,
 * hazards, bounds, and the resources that the descriptor declares. Several threads may run launches
 * on one emulator.
 */
public final class Emulator {
    private final LoadedObject object;

    private Emulator(LoadedObject object) {
        this.object = object;
    }

    /**
     * Reads a loadable code object, from any compiler.
     *
     * @throws EmulationException if the bytes are no code object for a known target
     */
    public static Emulator load(byte[] codeObject) {
        try {
            return new Emulator(new LoadedObject(codeObject));
        } catch (Fault fault) {
            throw new EmulationException(fault.reason(), null);
        }
    }

    /** Returns the processor that the code is for, such as {@code gfx1100}. */
    public String target() {
        return object.target().name();
    }

    /** Returns the names of the kernels. */
    public List<String> kernels() {
        return object.kernelNames();
    }

    /**
     * Examines every path through every kernel and function, without running any, for missing waits,
     * hazards, hardware errata, invalid instructions, and descriptors that grant too little.
     *
     * @return the findings by ascending address; none if all is well
     */
    public List<Finding> check() {
        return new Inspection(object).errors().stream().map(Finding::new).toList();
    }

    /**
     * Looks on every path for accesses that may be in flight at a barrier or a cache operation, where a fence would wait
     * for them. These are warnings: such code is right if no other wave depends on the access.
     *
     * @return the findings by ascending address
     */
    public List<Finding> checkOrdering() {
        return new Inspection(object).warnings().stream().map(Finding::new).toList();
    }

    /**
     * Runs a kernel to its end, on freshly loaded and constructed global variables, and updates its buffers.
     *
     * @throws EmulationException if the launch does not fit the kernel, or the code breaks a rule. A hardware erratum is
     *     only a warning, unless the launch is {@linkplain Launch#strict strict}
     */
    public LaunchResult run(Launch launch) {
        try {
            Dispatch dispatch = Dispatch.run(object, launch.kernel, launch.request());
            List<Finding> warnings = dispatch.errata().stream()
                    .map(erratum -> new Defect(object.functionAt(erratum.step().address, launch.kernel), erratum))
                    .map(Finding::new)
                    .toList();
            return new LaunchResult(dispatch.instructions(), dispatch.timing(), warnings);
        } catch (Fault fault) {
            throw new EmulationException(fault.reason(), launch.kernel);
        } catch (InstructionFault fault) {
            throw new EmulationException(fault.reason, launch.kernel, fault.step);
        }
    }
}
