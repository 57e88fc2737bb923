package wavesmith.emulator;

import java.util.Optional;
import org.jspecify.annotations.Nullable;
import wavesmith.emulator.check.Erratum;
import wavesmith.emulator.execute.Step;
import wavesmith.emulator.inspect.Defect;
import wavesmith.isa.file.Printable;
import wavesmith.isa.object.SourceLine;

/** A rule that a code object breaks. */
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

    /** Returns the instruction's {@code FILE:LINE} or {@code FILE:LINE:COLUMN}, if the object has a line table. */
    public Optional<String> sourceLine() {
        return Optional.ofNullable(line()).map(SourceLine::toString);
    }

    private @Nullable SourceLine line() {
        Step step = defect.step();
        return step == null ? null : step.line;
    }

    /** Returns the name of the hardware erratum, such as {@code pair-parity}, if the rule is one. */
    public Optional<String> erratum() {
        return Optional.ofNullable(defect.erratum()).map(Erratum::label);
    }

    /** Returns what is wrong, without the place. */
    public String reason() {
        return defect.reason();
    }

    @Override
    public String toString() {
        return "%s at %s%s: %s"
                .formatted(
                        Printable.line(function()),
                        Step.place(address(), line()),
                        instruction().map(text -> ", '" + text + "'").orElse(""),
                        Printable.line(reason()));
    }
}
