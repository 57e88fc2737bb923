package wavesmith.compiler;

import java.util.ArrayList;
import java.util.List;
import wavesmith.compiler.object.link.LinkedKernel;
import wavesmith.compiler.object.link.LinkedProgram;

/** A compiled module. It is immutable. */
public final class Compilation {
    private final byte[] codeObject;
    private final List<KernelResources> kernels;

    Compilation(LinkedProgram program) {
        codeObject = program.codeObject();
        List<KernelResources> resources = new ArrayList<>();
        for (LinkedKernel kernel : program.kernels()) {
            resources.add(new KernelResources(kernel));
        }
        kernels = List.copyOf(resources);
    }

    /** Returns a copy of the code object: the bytes of a {@code .hsaco} file, or of a {@code .o} file if it is relocatable. */
    public byte[] codeObject() {
        return codeObject.clone();
    }

    /** Returns what each kernel uses, in the order of the source. */
    public List<KernelResources> kernels() {
        return kernels;
    }
}
