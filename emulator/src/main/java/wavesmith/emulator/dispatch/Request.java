package wavesmith.emulator.dispatch;

import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Everything that the user says about a launch. Sizes have as many elements as were given.
 *
 * @param isStrict whether an erratum fails the launch
 * @param output receives the text of each call of printf
 * @param trace receives a line for each instruction of the wave {@code tracedWave}
 */
public record Request(
        List<Long> global,
        List<Long> local,
        List<Long> offset,
        int dynamicLds,
        List<Binding> arguments,
        long instructionLimit,
        int threads,
        boolean isStrict,
        boolean isProfiled,
        Consumer<String> output,
        long tracedWave,
        @Nullable Consumer<String> trace) {
    /** Returns the launch of a global constructor that precedes this one. */
    Request forInitializer() {
        return new Request(
                List.of(1L),
                List.of(1L),
                List.of(),
                0,
                List.of(),
                instructionLimit,
                1,
                isStrict,
                false,
                output,
                0,
                null);
    }
}
