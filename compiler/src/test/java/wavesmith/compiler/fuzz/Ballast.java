package wavesmith.compiler.fuzz;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import wavesmith.isa.Target;
import wavesmith.isa.VgprBanks;

/**
 * Wide values that live through a whole kernel and mean nothing. They take the lowest registers, so that the kernel's own
 * lie on both sides of a border between two banks of VGPRs.
 */
record Ballast(int tuples) {
    private static final int WIDTH = 8;
    private static final String TYPE = "<" + WIDTH + " x i32>";
    private static final Pattern KERNEL =
            Pattern.compile("(?ms)^(define amdgpu_kernel[^\n]*\"1,128\" \\{\nentry:\n)(.*?)^}");

    static Ballast random(Target target, Choices choose) {
        int banks = target.addressableVgprs() / VgprBanks.SIZE;
        if (banks == 1 || choose.oneIn(2)) {
            return new Ballast(0);
        }
        return new Ballast((1 + choose.below(banks)) * VgprBanks.SIZE / WIDTH - 1 - choose.below(5));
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
