package wavesmith.emulator;

import java.util.Optional;
import wavesmith.emulator.execute.Step;
import wavesmith.emulator.inspect.Defect;

/** A rule that some path through a code object breaks. */
public final class Finding {
    private final Defect defect;

    Finding(Defect defect) {
        this.defect = defect;
    }

    /** Returns the kernel or function. */
    public String function() {
        return defect.function();
    }

    /** Returns the address of the instruction or the kernel descriptor, as a disassembler shows it. */
    public long address() {
        return defect.address();
    }

    /** Returns the instruction as assembly text, where there is a valid one. */
    public Optional<String> instruction() {
        return Optional.ofNullable(defect.step()).map(Step::text);
    }

    /** Returns what is wrong, without the place. */
    public String reason() {
        return defect.reason();
    }

    @Override
    public String toString() {
        return "%s at 0x%x%s: %s"
                .formatted(
                        function(),
                        address(),
                        instruction().map(text -> ", '" + text + "'").orElse(""),
                        reason());
    }
}
