package wavesmith.emulator;

import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * Says why a code object could not be loaded, why a launch was refused, or which rule an
 * instruction broke. The message names the kernel, address and instruction where there are such.
 */
public final class EmulationException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final String reason;
    private final @Nullable String kernel;
    private final long address;
    private final @Nullable String instruction;

    EmulationException(String reason, @Nullable String kernel) {
        super(kernel == null ? reason : "kernel " + kernel + ": " + reason);
        this.reason = reason;
        this.kernel = kernel;
        this.address = 0;
        this.instruction = null;
    }

    EmulationException(String reason, String kernel, long address, String instruction) {
        super("kernel %s at 0x%x, '%s': %s".formatted(kernel, address, instruction, reason));
        this.reason = reason;
        this.kernel = kernel;
        this.address = address;
        this.instruction = instruction;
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

    /** Returns the failing instruction as assembly text. */
    public Optional<String> instruction() {
        return Optional.ofNullable(instruction);
    }
}
