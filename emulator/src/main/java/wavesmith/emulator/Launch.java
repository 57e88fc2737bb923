package wavesmith.emulator;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import wavesmith.emulator.dispatch.Binding;
import wavesmith.emulator.dispatch.Request;

/**
 * Describes one run of a kernel. It is immutable: each method returns a changed copy.
 *
 * {@snippet :
 * Launch.of("saxpy").global(1024).local(64)
 *         .arguments(Argument.value(2f), Argument.buffer(x), Argument.buffer(y));
 * }
 */
public final class Launch {
    private static final long DEFAULT_INSTRUCTION_LIMIT = 200_000_000;

    final String kernel;
    private long[] global = {1};
    private long[] local = {};
    private long[] offset = {};
    private int dynamicLds;
    private long instructionLimit = DEFAULT_INSTRUCTION_LIMIT;
    private int threads = Runtime.getRuntime().availableProcessors();
    private boolean isStrict = Boolean.getBoolean("wavesmith.strict");
    private List<Argument> arguments = List.of();
    private Consumer<String> output = _ -> {};
    private boolean isProfiled;
    private long tracedWave;
    private @Nullable Consumer<String> trace;

    private Launch(String kernel) {
        this.kernel = Objects.requireNonNull(kernel);
    }

    /** Starts with a launch of one work item and no arguments. */
    public static Launch of(String kernel) {
        return new Launch(kernel);
    }

    /** Sets the number of work items in all. One to three sizes give as many dimensions. */
    public Launch global(long... workItems) {
        Launch changed = copy();
        changed.global = dimensions("global size", workItems, 1);
        return changed;
    }

    /**
     * Sets the number of work items in one workgroup. The default is the size that the kernel
     * requires, or else the largest that it allows and that divides the grid's first dimension.
     */
    public Launch local(long... workItems) {
        Launch changed = copy();
        changed.local = dimensions("local size", workItems, 1);
        return changed;
    }

    /** Sets OpenCL's global offset. */
    public Launch offset(long... workItems) {
        Launch changed = copy();
        changed.offset = dimensions("global offset", workItems, 0);
        return changed;
    }

    /** Sets the bytes of LDS that are added after the kernel's own. */
    public Launch dynamicLds(int bytes) {
        if (bytes < 0) {
            throw new IllegalArgumentException("an LDS size cannot be negative: " + bytes);
        }
        Launch changed = copy();
        changed.dynamicLds = bytes;
        return changed;
    }

    /** Sets the explicit arguments. Hidden ones are filled in from the code object's metadata. */
    public Launch arguments(Argument... arguments) {
        return arguments(List.of(arguments));
    }

    /** Sets the explicit arguments. Hidden ones are filled in from the code object's metadata. */
    public Launch arguments(List<Argument> arguments) {
        Launch changed = copy();
        changed.arguments = List.copyOf(arguments);
        return changed;
    }

    /** Sets how many instructions all waves together may execute: 200 million unless set. */
    public Launch instructionLimit(long instructions) {
        if (instructions < 1) {
            throw new IllegalArgumentException("the instruction limit must be positive: " + instructions);
        }
        Launch changed = copy();
        changed.instructionLimit = instructions;
        return changed;
    }

    /** Sets how many threads may run the workgroups of a large grid: one a core unless set. No outcome depends on it. */
    public Launch threads(int count) {
        if (count < 1) {
            throw new IllegalArgumentException("a launch needs at least one thread, not " + count);
        }
        Launch changed = copy();
        changed.threads = count;
        return changed;
    }

    /**
     * Sets whether a hardware erratum fails the launch, in place of being one of {@link LaunchResult#warnings()}. It does not,
     * unless the system property {@code wavesmith.strict} is true.
     */
    public Launch strict(boolean failsOnErrata) {
        Launch changed = copy();
        changed.isStrict = failsOnErrata;
        return changed;
    }

    /** Sets what receives the text of HIP's {@code printf} and of a failed {@code assert}, call by call. By default it is dropped. */
    public Launch output(Consumer<String> text) {
        Launch changed = copy();
        changed.output = Objects.requireNonNull(text);
        return changed;
    }

    /**
     * Reports each instruction that one wave executes, with the values that it wrote, as a line.
     * Waves are numbered from 0 through the whole grid, workgroup by workgroup, as in errors.
     */
    public Launch trace(long wave, Consumer<String> lines) {
        if (wave < 0) {
            throw new IllegalArgumentException("a wave's number cannot be negative: " + wave);
        }
        Launch changed = copy();
        changed.tracedWave = wave;
        changed.trace = Objects.requireNonNull(lines);
        return changed;
    }

    /** Asks for a {@link LaunchResult#profile()}. The launch then runs on one thread. */
    public Launch profile(boolean isWanted) {
        Launch changed = copy();
        changed.isProfiled = isWanted;
        return changed;
    }

    Request request() {
        List<Binding> bindings = arguments.stream().map(Argument::binding).toList();
        return new Request(
                list(global),
                list(local),
                list(offset),
                dynamicLds,
                bindings,
                instructionLimit,
                isProfiled ? 1 : threads,
                isStrict,
                isProfiled,
                output,
                tracedWave,
                trace);
    }

    private static List<Long> list(long[] sizes) {
        return Arrays.stream(sizes).boxed().toList();
    }

    private Launch copy() {
        Launch copy = new Launch(kernel);
        copy.global = global;
        copy.local = local;
        copy.offset = offset;
        copy.dynamicLds = dynamicLds;
        copy.instructionLimit = instructionLimit;
        copy.threads = threads;
        copy.isStrict = isStrict;
        copy.isProfiled = isProfiled;
        copy.arguments = arguments;
        copy.output = output;
        copy.tracedWave = tracedWave;
        copy.trace = trace;
        return copy;
    }

    private static long[] dimensions(String what, long[] sizes, long least) {
        if (sizes.length < 1 || sizes.length > 3 || Arrays.stream(sizes).anyMatch(size -> size < least)) {
            throw new IllegalArgumentException("the %s needs one to three numbers of at least %d, not %s"
                    .formatted(what, least, Arrays.toString(sizes)));
        }
        return sizes.clone();
    }
}
