package wavesmith.cli.offload;

import java.util.List;
import org.jspecify.annotations.Nullable;
import wavesmith.cli.io.InputError;
import wavesmith.isa.object.CodeObject;

/**
 * A code object or a module of IR.
 *
 * @param name its file, and for one of several in a file also its target and number
 * @param target the target id that its bundle gives it; empty if it is a file of its own
 */
public record DeviceImage(String name, String target, byte[] contents) {
    public boolean isCodeObject() {
        return CodeObject.isElf(contents);
    }

    /** The contents, for a reader of code objects. */
    public byte[] codeObject() {
        if (!target.isEmpty() && !isCodeObject()) {
            throw new InputError(name, "this device code is IR that is still to be linked; name the program instead");
        }
        return contents;
    }

    /** The target to compile it for: its bundle's, or else the user's. */
    public @Nullable String targetOr(@Nullable String wanted) {
        return target.isEmpty() ? wanted : target;
    }

    /** Whether it is for a target id, or for a processor with any modes. */
    boolean isFor(String wanted) {
        List<String> own = List.of(target.split(":", -1));
        List<String> asked = List.of(wanted.split(":", -1));
        return own.getFirst().equals(asked.getFirst())
                && asked.stream().skip(1).noneMatch(mode -> own.contains(opposite(mode)));
    }

    private static String opposite(String mode) {
        return mode.endsWith("+") ? mode.replace('+', '-') : mode.replace('-', '+');
    }
}
