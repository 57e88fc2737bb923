package wavesmith.compiler.layout;

import java.util.List;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Refusal;

/** What a kernel says of its LDS once LLVM has laid that out, as it does in link-time optimization. */
final class LdsSettings {
    private static final String SIZE = "amdgpu-lds-size";
    private static final String KERNEL_ID = "llvm.amdgcn.lds.kernel.id";

    private LdsSettings() {}

    /** The bytes from address 0 on that are taken. A second number only bounds what an optimizer may add. */
    static @Nullable Integer size(Function kernel) {
        String sizes = kernel.attributes().get(SIZE);
        return sizes == null ? null : number(kernel, SIZE, sizes.split(",", 2)[0]);
    }

    /** The kernel's row in the tables through which functions find their variables. */
    static @Nullable Integer kernelId(Function kernel) {
        List<String> operands = kernel.attributes().metadata().get(KERNEL_ID);
        return operands == null ? null : number(kernel, KERNEL_ID, String.join(", ", operands));
    }

    /** The name of the variable that stands for the start of the kernel's dynamic LDS in those tables. */
    static String dynamicStart(Function kernel) {
        return "llvm.amdgcn." + kernel.name() + ".dynlds";
    }

    private static int number(Function kernel, String setting, String text) {
        try {
            int number = Integer.parseInt(text.strip());
            if (number >= 0) {
                return number;
            }
        } catch (NumberFormatException _) {
            // Refused below, like a negative one.
        }
        throw new Refusal(
                kernel.location(), setting + " of " + kernel + " must be a number from 0 up, but is \"" + text + "\"");
    }
}
