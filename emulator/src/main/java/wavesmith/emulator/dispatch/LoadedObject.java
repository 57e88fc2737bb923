package wavesmith.emulator.dispatch;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import wavesmith.emulator.execute.Program;
import wavesmith.emulator.state.Fault;
import wavesmith.emulator.state.GlobalMemory;
import wavesmith.emulator.state.Region;
import wavesmith.isa.Feature;
import wavesmith.isa.Target;
import wavesmith.isa.object.CodeObject;
import wavesmith.isa.object.KernelDescriptor;
import wavesmith.isa.object.ObjectFormatException;
import wavesmith.isa.object.SymbolType;

/** A code object, relocated, with the instructions that its launches have decoded so far. */
public final class LoadedObject {
    private static final int XNACK_SETTING = 8;
    private static final int SRAM_ECC_SETTING = 10;
    private static final int SETTING_OFF = 2;

    private final CodeObject object;
    private final Target target;
    private final byte[] image;
    private final Map<String, CodeObject.Kernel> kernels = new LinkedHashMap<>();
    private final Map<Long, CodeObject.Symbol> functions = new TreeMap<>();
    private final Map<Integer, Program> programs = new ConcurrentHashMap<>();

    /** Reads a code object, or fails with a {@link Fault}. */
    public LoadedObject(byte[] file) {
        try {
            this.object = CodeObject.read(file);
            this.image = object.load(GlobalMemory.IMAGE_BASE);
            object.kernels().forEach(kernel -> kernels.put(kernel.metadata().name(), kernel));
        } catch (ObjectFormatException malformed) {
            throw new Fault(Objects.requireNonNull(malformed.getMessage()));
        }
        Target found = Target.forElfMachine(object.machine());
        if (found == null) {
            throw new Fault("the code object is for an unknown processor, number 0x%x".formatted(object.machine()));
        }
        this.target = found;
        for (CodeObject.Symbol symbol : object.symbols()) {
            if (symbol.type() == SymbolType.FUNCTION && symbol.origin() == CodeObject.Origin.IMAGE) {
                functions.putIfAbsent(symbol.address(), symbol);
            }
        }
    }

    public Target target() {
        return target;
    }

    public List<String> kernelNames() {
        return List.copyOf(kernels.keySet());
    }

    CodeObject.Kernel kernel(String name) {
        CodeObject.Kernel kernel = kernels.get(name);
        if (kernel == null) {
            throw new Fault("the code object has no such kernel; it has "
                    + (kernels.isEmpty() ? "none" : String.join(", ", kernels.keySet())));
        }
        return kernel;
    }

    public List<CodeObject.Kernel> kernels() {
        return List.copyOf(kernels.values());
    }

    /** Returns the symbols of the kernels and functions, by address. */
    public Map<Long, CodeObject.Symbol> functions() {
        return functions;
    }

    public Program program(CodeObject.Kernel kernel) {
        return program(
                target.has(Feature.WAVE32) && kernel.descriptor().has(KernelDescriptor.Field.WAVEFRONT_SIZE32)
                        ? 32
                        : 64);
    }

    public Program program(int lanes) {
        return programs.computeIfAbsent(
                lanes, _ -> new Program(image, object.codeRanges(), target.withWaveSize(lanes)));
    }

    /** Returns memory that holds the object, with its variables as they were at first. */
    GlobalMemory freshMemory() {
        List<Region> regions = new ArrayList<>();
        for (CodeObject.Segment segment : object.segments()) {
            int start = (int) segment.range().address();
            byte[] contents = Arrays.copyOfRange(
                    image, start, start + (int) segment.range().size());
            regions.add(new Region(
                    "the code object's segment at 0x" + Integer.toHexString(start),
                    GlobalMemory.IMAGE_BASE + start,
                    contents,
                    segment.writable()));
        }
        regions.sort(Comparator.comparingLong(Region::base));
        return new GlobalMemory(regions);
    }

    public boolean mayReplay() {
        return mayBeOn(Feature.XNACK, XNACK_SETTING);
    }

    public boolean mayCorrectErrors() {
        return mayBeOn(Feature.SRAM_ECC, SRAM_ECC_SETTING);
    }

    /** Code that does not say "off" claims to work with the feature on. */
    private boolean mayBeOn(Feature feature, int setting) {
        return target.has(feature) && (object.flags() >> setting & 3) != SETTING_OFF;
    }
}
