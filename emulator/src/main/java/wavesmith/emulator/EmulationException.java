package wavesmith.emulator;

import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import wavesmith.emulator.execute.Step;
import wavesmith.isa.file.Printable;

/**
 * Says why a code object could not be loaded, why a launch was refused, or which rule an
 * instruction broke. The message names the kernel, address, source line and instruction where there are such.
 */
public final class EmulationException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final String reason;
    private final @Nullable String kernel;
    private final long address;
    private final @Nullable String instruction;
    private final @Nullable String sourceLine;

    EmulationException(String reason, @Nullable String kernel) {
        super(Printable.report(kernel == null ? reason : "kernel " + Printable.line(kernel) + ": " + reason));
        this.reason = reason;
        this.kernel = kernel;
        this.address = 0;
        this.instruction = null;
        this.sourceLine = null;
    }

    EmulationException(String reason, String kernel, Step step) {
        super("kernel %s at %s, '%s': %s"
                .formatted(
                        Printable.line(kernel),
                        Step.place(step.address, step.line),
                        step.text(),
                        Printable.report(reason)));
        this.reason = reason;
        this.kernel = kernel;
        this.address = step.address;
        this.instruction = step.text();
        this.sourceLine = step.line == null ? null : step.line.toString();
    }

    /** Returns what went wrong, without the place. */
    public String reason() {
        return reason;
    }

    /** Returns the kernel that was launched, unless loading failed. */
    public Optional<String> kernel() {
        return Optional.ofNullable(kernel);
    }

    /** Returns the failing instruction's address in the code object, as a disassembler shows it. */
    public OptionalLong address() {
        return instruction == null ? OptionalLong.empty() : OptionalLong.of(address);
    }

    /** Returns the failing instruction's {@code FILE:LINE} or {@code FILE:LINE:COLUMN}, if the object has a line table. */
    public Optional<String> sourceLine() {
        return Optional.ofNullable(sourceLine);
    }

    /** Returns the failing instruction as assembly text. */
    public Optional<String> instruction() {
        return Optional.ofNullable(instruction);
    }
}
