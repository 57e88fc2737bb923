package wavesmith.compiler.read.build;

import java.util.Map;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Program;
import wavesmith.compiler.ir.Symbol;
import wavesmith.compiler.ir.Variable;

/**
 * OpenCL's {@code enqueue_kernel} names a kernel by a variable, its handle. The runtime fills that in when it loads the
 * object, so it must find both by their names.
 */
final class RuntimeHandles {
    /** The metadata by which a kernel names its handle. */
    static final String ASSOCIATED = "associated";

    private static final String SECTION = ".amdgpu.kernel.runtime.handle";

    private RuntimeHandles() {}

    /** Exports a kernel that has a handle, and gives the handle's name. */
    static @Nullable String exportKernel(Function function, Map<String, Metadata> attachments) {
        Metadata associated = attachments.get(ASSOCIATED);
        if (associated != null
                && function.isKernel()
                && associated.operand(0) instanceof Metadata.Value(Constant constant)
                && ModuleBuilder.withoutCasts(constant) instanceof Constant.Address(var _, Variable handle, long _)
                && handle.section().equals(SECTION)) {
            function.setLinkage(Symbol.Linkage.EXTERNAL);
            function.setVisibility(Symbol.Visibility.PROTECTED);
            return handle.name();
        }
        return null;
    }

    static void exportHandles(Program program) {
        for (Variable variable : program.variables()) {
            if (variable.section().equals(SECTION)) {
                variable.setLinkage(Symbol.Linkage.EXTERNAL);
                variable.setVisibility(Symbol.Visibility.DEFAULT);
            }
        }
    }
}
