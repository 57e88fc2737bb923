package wavesmith.isa.text;

import java.util.List;
import org.jspecify.annotations.Nullable;
import wavesmith.isa.Target;

/** The argument of {@code .amdgcn_target}, such as {@code "amdgcn-amd-amdhsa--gfx942:xnack-"}, in both directions. */
final class TargetId {
    private static final String PREFIX = "amdgcn-amd-amdhsa--";

    private static final List<String> VERSION_SYMBOLS =
            List.of(".amdgcn.gfx_generation_number", ".amdgcn.gfx_generation_minor", ".amdgcn.gfx_generation_stepping");

    private TargetId() {}

    static Target parse(Cursor in) {
        TextPosition start = in.place();
        String text = in.string();
        if (!text.startsWith(PREFIX)) {
            throw start.error("expected a target that starts with " + PREFIX);
        }
        try {
            return Target.parse(text.substring(PREFIX.length()));
        } catch (IllegalArgumentException e) {
            throw start.error(String.valueOf(e.getMessage()));
        }
    }

    /** The part of the processor's version that a symbol of LLVM's assembler stands for; null for any other name. */
    static @Nullable Long predefined(Target target, String symbol) {
        int part = VERSION_SYMBOLS.indexOf(symbol);
        if (part < 0) {
            return null;
        }
        String digits = target.name().substring("gfx".length()).replace("-generic", "");
        int minor = digits.length() - 2;
        String[] parts = target.isGeneric()
                ? (digits + "-0-0").split("-", -1)
                : new String[] {
                    digits.substring(0, minor), digits.substring(minor, minor + 1), digits.substring(minor + 1)
                };
        return Long.parseLong(parts[part], part == 0 ? 10 : 16);
    }

    static String quoted(Target target) {
        return '"' + PREFIX + target.id() + '"';
    }
}
