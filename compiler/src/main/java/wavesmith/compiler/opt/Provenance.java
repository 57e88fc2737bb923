package wavesmith.compiler.opt;

import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Variable;

/** Recognizes the functions that come straight from LLVM's optimizer, in which a sweep would find next to nothing. */
final class Provenance {
    /** No front end writes this. LLVM infers it late in its pipeline, for nearly every function. */
    private static final String INFERRED = "amdgpu-no-completion-action";

    private Provenance() {}

    /** Not if the function asks what may have been settled since: the size of a wave, or a constant such as a library's setting. */
    static boolean isOptimized(Function function) {
        if (!function.attributes().has(INFERRED)) {
            return false;
        }
        for (Node global : function.globals()) {
            if (global.detail() instanceof Variable variable && variable.isConstant()) {
                return false;
            }
        }
        for (Node call : function.find(Op.INTRINSIC)) {
            if (call.intrinsic().equals("amdgcn.wavefrontsize")
                    || call.intrinsic().equals("is.constant")) {
                return false;
            }
        }
        return true;
    }
}
