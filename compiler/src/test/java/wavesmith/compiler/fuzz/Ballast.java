package wavesmith.compiler.fuzz;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import wavesmith.isa.Target;
import wavesmith.isa.VgprBanks;

/**
 * Wide values that live through a whole kernel and mean nothing. They take the lowest registers, so that the kernel's own
 * lie around a border: that of the short 16-bit encodings, of a bank of VGPRs, or of the file.
 */
record Ballast(int tuples) {
    private static final int WIDTH = 8;
    private static final int BORDER_STEP = 128;
    private static final String TYPE = "<" + WIDTH + " x i32>";
    private static final Pattern KERNEL =
            Pattern.compile("(?ms)^(define amdgpu_kernel[^\n]*\"1,128\" \\{\nentry:\n)(.*?)^}");

    static Ballast random(Target target, Choices choose) {
        if (!choose.oneIn(target.addressableVgprs() > VgprBanks.SIZE ? 2 : 8)) {
            return new Ballast(0);
        }
        int border = BORDER_STEP * (1 + choose.below(target.addressableVgprs() / BORDER_STEP));
        return new Ballast(border / WIDTH - 1 - choose.below(5));
    }

    /** A kernel with a budget stays as it is. */
    String addTo(String module) {
        StringBuilder definitions = new StringBuilder();
        StringBuilder uses = new StringBuilder();
        for (int i = 0; i < tuples; i++) {
            definitions.append("  %%ballast%d = call %s asm sideeffect \"\", \"=v\"()\n".formatted(i, TYPE));
            uses.append("  call void asm sideeffect \"\", \"v\"(%s %%ballast%d)\n".formatted(TYPE, i));
        }
        return KERNEL.matcher(module)
                .replaceFirst(kernel -> Matcher.quoteReplacement(kernel.group(1) + definitions
                        + kernel.group(2).replace("  ret void", uses + "  ret void") + "}"));
    }
}
