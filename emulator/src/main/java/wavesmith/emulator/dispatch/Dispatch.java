package wavesmith.emulator.dispatch;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import wavesmith.emulator.check.Allocation;
import wavesmith.emulator.check.Counting;
import wavesmith.emulator.check.DescriptorRules;
import wavesmith.emulator.check.Errata;
import wavesmith.emulator.check.Hazards;
import wavesmith.emulator.execute.DecodedCode;
import wavesmith.emulator.host.Hostcalls;
import wavesmith.emulator.host.PrintfBuffer;
import wavesmith.emulator.state.Barriers;
import wavesmith.emulator.state.Fault;
import wavesmith.emulator.state.GlobalDataShare;
import wavesmith.emulator.state.GlobalMemory;
import wavesmith.emulator.state.Region;
import wavesmith.emulator.state.Wave;
import wavesmith.emulator.state.Workgroup;
import wavesmith.emulator.timing.Residency;
import wavesmith.emulator.timing.Timing;
import wavesmith.emulator.timing.WaveRecord;
import wavesmith.emulator.timing.WorkgroupRecord;
import wavesmith.isa.Feature;
import wavesmith.isa.Target;
import wavesmith.isa.object.CodeObject;
import wavesmith.isa.object.KernelDescriptor;
import wavesmith.isa.object.KernelDescriptor.Field;

/** One launch: sets up what the runtime would, then runs the workgroups as if one after another. */
public final class Dispatch {
    /** What each lane gets beyond its fixed scratch when the stack's depth is not known. */
    private static final int DYNAMIC_STACK_BYTES = 16 * 1024;

    /** A launch has to show with so many instructions that it is worth more threads. */
    private static final int SOLO_INSTRUCTIONS = 20_000;

    private final Request request;
    private final KernelDescriptor descriptor;
    private final DecodedCode program;
    private final Allocation allocation;
    private final Counting counting;
    private final Errata errata;
    private final ErrataWatch errataWatch;
    private final @Nullable Hostcalls hostcalls;
    private final @Nullable PrintfBuffer printfBuffer;
    private final GlobalMemory memory;
    private final GlobalDataShare gds = new GlobalDataShare();
    private final Grid grid;
    private final ArgumentSegment arguments;
    private final InitialState initialState;
    private final int scratchBytes;
    private final AtomicLong instructions = new AtomicLong();
    private final Timing timing;

    private Dispatch(LoadedObject object, CodeObject.Kernel kernel, Request request, GlobalMemory memory) {
        this.request = request;
        this.descriptor = kernel.descriptor();
        this.program = object.program(kernel);
        Target target = program.target();
        DescriptorRules.check(kernel, target);
        this.errata = new Errata(target);
        this.counting = new Counting(errata);
        this.allocation = Allocation.of(descriptor, target);
        this.errataWatch = new ErrataWatch(errata, allocation, object.imageBytes());
        this.memory = memory;
        this.grid = new Grid(request, kernel.metadata());
        long queue = memory.allocate("the queue", queue(), false);
        this.hostcalls = takes(kernel, "hidden_hostcall_buffer") ? new Hostcalls(memory, request.output()) : null;
        this.printfBuffer =
                takes(kernel, "hidden_printf_buffer") ? new PrintfBuffer(memory, object.printfFormats()) : null;
        Map<String, Long> services = Map.of(
                "hidden_queue_ptr",
                queue,
                "hidden_hostcall_buffer",
                hostcalls == null ? 0 : hostcalls.address(),
                "hidden_printf_buffer",
                printfBuffer == null ? 0 : printfBuffer.address());
        this.arguments = new ArgumentSegment(kernel, target, request, grid, memory, services);
        this.scratchBytes = scratchBytes(descriptor);
        if (arguments.ldsBytes() > target.ldsBytes()) {
            throw new Fault("the launch needs %d bytes of LDS, but %s has %d"
                    .formatted(arguments.ldsBytes(), target.name(), target.ldsBytes()));
        }
        int items = grid.local(0) * grid.local(1) * grid.local(2);
        int granted = (descriptor.get(Field.VGPR_BLOCKS) + 1) * target.vgprEncodingGranule();
        if (items > target.maxWorkgroupSize()
                || target.simd().occupancyForVgprs(granted) < target.simd().minOccupancy(items)) {
            throw new Fault("a workgroup of %d work items with %d vector registers each does not fit %s"
                    .formatted(items, granted, target.name()));
        }
        this.timing = new Timing(
                target, counting, Residency.of(target, descriptor, items, arguments.ldsBytes()), grid.workgroups());
        long packet = memory.allocate("the dispatch packet", packet(kernel), false);
        this.initialState = new InitialState(kernel, target, arguments, packet, queue, scratchBytes);
    }

    private static boolean takes(CodeObject.Kernel kernel, String valueKind) {
        return kernel.metadata().arguments().stream()
                .anyMatch(argument -> argument.valueKind().equals(valueKind));
    }

    /**
     * Runs the object's global constructors and then a kernel, and updates the user's buffers.
     *
     * @throws Fault if the launch does not fit the kernel
     * @throws InstructionFault if the code breaks a rule
     */
    public static Dispatch run(LoadedObject object, String kernelName, Request request) {
        CodeObject.Kernel kernel = object.kernel(kernelName);
        GlobalMemory memory = object.freshMemory();
        List<Errata.Occurrence> ofInitializers = new ArrayList<>();
        for (CodeObject.Kernel initializer : object.kernels()) {
            if (initializer.metadata().initializer() && !initializer.equals(kernel)) {
                Dispatch construction = new Dispatch(object, initializer, request.forInitializer(), memory);
                construction.runGrid();
                ofInitializers.addAll(construction.errata());
            }
        }
        Dispatch dispatch = new Dispatch(object, kernel, request, memory);
        dispatch.errata.restore(ofInitializers);
        dispatch.runGrid();
        return dispatch;
    }

    private void runGrid() {
        memory.forgetWriters();
        boolean mayShare = request.threads() > 1 && hostcalls == null && request.trace() == null && !grid.hasClusters();
        for (Position position = new Position(0, 0); position != null; position = after(position)) {
            if (mayShare && instructions() >= SOLO_INSTRUCTIONS && after(position) != null) {
                if (runConcurrently(position)) {
                    break;
                }
                mayShare = false;
            }
            Barriers.Counter barrier = grid.hasClusters() ? Barriers.Counter.of(grid.clusterSize()) : null;
            List<Interpreter> cluster = start(position, gds, barrier);
            for (int i = 1; i < grid.clusterSize(); i++) {
                position = Objects.requireNonNull(after(position));
                cluster.addAll(start(position, gds, barrier));
            }
            runTogether(cluster, () -> {});
        }
        if (printfBuffer != null) {
            printfBuffer.print(request.output());
        }
        if (request.isStrict() && !errata().isEmpty()) {
            Errata.Occurrence first = errata().getFirst();
            throw new InstructionFault(first.reason(), first.step());
        }
        arguments.copyBack();
    }

    /** Runs all workgroups from this one on. If the outcome may differ from that of a run in order, it undoes all. */
    private boolean runConcurrently(Position first) {
        Shift shift = new Shift(first, this::after);
        if (!memory.beginSharing(shift::awaitTurn)) {
            return false;
        }
        long instructionsBefore = instructions();

        List<Errata.Occurrence> errataBefore = errata();
        GlobalDataShare closed = GlobalDataShare.closed();
        boolean succeeded =
                shift.run(request.threads(), at -> runTogether(start(at, closed, null), shift::requireAlive))
                        && instructions() <= request.instructionLimit();
        memory.endSharing(succeeded);
        if (!succeeded) {
            instructions.set(instructionsBefore);

            errataWatch.undo(errataBefore);
        }
        return succeeded;
    }

    public long instructions() {
        return instructions.get();
    }

    public Timing timing() {
        return timing;
    }

    /** Returns the errata that the waves have met, by ascending address. */
    public List<Errata.Occurrence> errata() {
        return errata.found();
    }

    private @Nullable Position after(Position position) {
        long next = position.workgroup() + 1;
        return grid.has(next) ? new Position(next, position.firstWave() + waves(position)) : null;
    }

    private int waves(Position position) {
        int[] extent = grid.extent(grid.id(position.workgroup()));
        return Math.ceilDiv(extent[0] * extent[1] * extent[2], program.target().waveSize());
    }

    private List<Interpreter> start(Position position, GlobalDataShare share, Barriers.@Nullable Counter cluster) {
        Target target = program.target();
        boolean spans = descriptor.has(
                target.has(Feature.WORKGROUP_PROCESSOR) ? Field.WORKGROUP_PROCESSOR_MODE : Field.TG_SPLIT);
        long number = position.workgroup();
        Region lds = Region.uninitialized("LDS", (int) arguments.ldsBytes(), number);
        int named = Field.NAMED_BARRIER_COUNT.existsOn(target) ? 4 * descriptor.get(Field.NAMED_BARRIER_COUNT) : 0;
        Barriers barriers = new Barriers(named, cluster, (int) (number % grid.clusterSize()));
        Workgroup workgroup =
                new Workgroup(number, memory, share, barriers, lds, scratchBytes, spans, target.has(Feature.SRAM_ECC));
        long[] id = grid.id(number);
        WorkgroupRecord record = timing.record(number);
        List<Interpreter> started = new ArrayList<>();
        for (int index = 0, count = waves(position); index < count; index++) {
            Wave wave = initialState.start(workgroup, id, grid.extent(id), index, position.firstWave() + index);
            share.enqueue(wave);
            barriers.add(wave);
            if (cluster != null) {
                InitialState.enterCluster(wave, id, grid);
            }
            Consumer<String> trace = wave.number == request.tracedWave() ? request.trace() : null;
            WaveRecord timed = record == null ? null : record.addWave();
            started.add(new Interpreter(
                    wave,
                    program,
                    allocation,
                    counting,
                    new Hazards(errata),
                    errataWatch,
                    timed,
                    request.isProfiled() ? timing::count : null,
                    trace));
        }
        return started;
    }

    /** Waves take long turns, so that a missing barrier shows, but not endless ones, so that one may wait for another. */
    private void runTogether(List<Interpreter> running, Runnable betweenRounds) {
        long limit = request.instructionLimit();
        while (!running.isEmpty()) {
            for (Interpreter interpreter : running) {
                instructions.addAndGet(interpreter.takeTurn(limit - instructions(), limit));
            }
            if (hostcalls != null) {
                hostcalls.serve();
            }
            betweenRounds.run();
            running.removeIf(Interpreter::hasEnded);
            releaseBarriers(running);
            if (!running.isEmpty() && running.stream().allMatch(wave -> wave.isAtBarrier() || wave.isBlocked())) {
                throw new Fault("deadlock: all waves wait at barriers that nothing will complete");
            }
        }
    }

    /** The waves of a workgroup stand together in the list. */
    private static void releaseBarriers(List<Interpreter> running) {
        for (int first = 0, end = 0; first < running.size(); first = end) {
            Workgroup workgroup = running.get(first).workgroup();
            while (end < running.size() && running.get(end).workgroup().number() == workgroup.number()) {
                end++;
            }
            List<Interpreter> waves = running.subList(first, end);
            if (waves.stream().allMatch(Interpreter::isAtBarrier)) {
                waves.forEach(Interpreter::leaveBarrier);
                workgroup.barriers().releaseWorkgroup();
            }
        }
    }

    private static int scratchBytes(KernelDescriptor descriptor) {
        int fixed = descriptor.get(Field.PRIVATE_SEGMENT_FIXED_SIZE);
        int stack = descriptor.has(Field.USES_DYNAMIC_STACK) ? DYNAMIC_STACK_BYTES : 0;
        return descriptor.has(Field.ENABLE_PRIVATE_SEGMENT)
                ? Math.ceilDiv(fixed, Integer.BYTES) * Integer.BYTES + stack
                : 0;
    }

    /** HSA's kernel dispatch packet. */
    private byte[] packet(CodeObject.Kernel kernel) {
        short kernelDispatch = 2;
        ByteBuffer packet = ByteBuffer.allocate(64).order(ByteOrder.LITTLE_ENDIAN);
        packet.putShort(kernelDispatch).putShort((short) grid.dimensions());
        for (int axis = 0; axis < 3; axis++) {
            packet.putShort(4 + 2 * axis, (short) grid.local(axis)).putInt(12 + 4 * axis, (int) grid.global(axis));
        }
        packet.position(24).putInt(scratchBytes).putInt((int) arguments.ldsBytes());
        return packet.putLong(GlobalMemory.IMAGE_BASE + kernel.descriptorAddress())
                .putLong(arguments.address())
                .array();
    }

    /** Of AMD's queue structure, kernels read only where the apertures are. */
    private static byte[] queue() {
        ByteBuffer queue = ByteBuffer.allocate(256).order(ByteOrder.LITTLE_ENDIAN);
        return queue.putInt(0x40, GlobalMemory.SHARED_APERTURE)
                .putInt(0x44, GlobalMemory.PRIVATE_APERTURE)
                .array();
    }
}
