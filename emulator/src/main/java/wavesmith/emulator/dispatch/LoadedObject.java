package wavesmith.emulator.dispatch;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import wavesmith.emulator.execute.DecodedCode;
import wavesmith.emulator.state.Fault;
import wavesmith.emulator.state.GlobalMemory;
import wavesmith.emulator.state.Region;
import wavesmith.isa.Feature;
import wavesmith.isa.Target;
import wavesmith.isa.object.CodeObject;
import wavesmith.isa.object.KernelDescriptor;
import wavesmith.isa.object.MetadataNode;
import wavesmith.isa.object.ObjectFormatException;
import wavesmith.isa.object.SymbolType;

/** A code object, relocated, with the instructions that its launches have decoded so far. */
public final class LoadedObject {

    private final CodeObject object;
    private final Target target;
    private final byte[] image;
    private final Map<String, CodeObject.Kernel> kernels = new LinkedHashMap<>();
    private final NavigableMap<Long, CodeObject.Symbol> functions = new TreeMap<>();
    private final Map<Integer, DecodedCode> programs = new ConcurrentHashMap<>();

    /** Reads a code object, or fails with a {@link Fault}. */
    public LoadedObject(byte[] file) {
        try {
            this.object = CodeObject.read(file);
            this.image = codeImage(object);
            object.kernels().forEach(kernel -> kernels.put(kernel.metadata().name(), kernel));
        } catch (ObjectFormatException malformed) {
            throw new Fault(Objects.requireNonNull(malformed.getMessage()));
        }
        Target found = Target.forElfFlags(object.flags());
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

    /** Returns the format strings of OpenCL's {@code printf}, each with its number and the sizes of its arguments. */
    List<String> printfFormats() {
        if (!(object.metadata().entries().get("amdhsa.printf") instanceof MetadataNode.Sequence formats)) {
            return List.of();
        }
        return formats.items().stream()
                .map(format -> format instanceof MetadataNode.Text text ? text.value() : "")
                .toList();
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

    /** Returns the name of the kernel or function that holds an address, or the given one if no symbol tells. */
    public String functionAt(long address, String otherwise) {
        Map.Entry<Long, CodeObject.Symbol> entry = functions.floorEntry(address);
        return entry == null ? otherwise : entry.getValue().name();
    }

    int imageBytes() {
        return image.length;
    }

    public DecodedCode program(CodeObject.Kernel kernel) {
        return program(
                target.has(Feature.WAVE32) && kernel.descriptor().has(KernelDescriptor.Field.WAVEFRONT_SIZE32)
                        ? 32
                        : 64);
    }

    public DecodedCode program(int lanes) {
        return programs.computeIfAbsent(
                lanes, _ -> new DecodedCode(image, object.codeRanges(), object.lines(), target.withWaveSize(lanes)));
    }

    /** Returns memory that holds the object, with its variables as the file gives them. */
    GlobalMemory freshMemory() {
        byte[] fresh;
        try {
            fresh = object.load(GlobalMemory.IMAGE_BASE);
        } catch (ObjectFormatException unlinked) {
            throw new Fault(Objects.requireNonNull(unlinked.getMessage()));
        }
        List<Region> regions = new ArrayList<>();
        for (CodeObject.Segment segment : object.segments()) {
            int start = (int) segment.range().address();
            byte[] contents = Arrays.copyOfRange(
                    fresh, start, start + (int) segment.range().size());
            regions.add(new Region(
                    "the code object's segment at 0x" + Integer.toHexString(start),
                    GlobalMemory.IMAGE_BASE + start,
                    contents,
                    segment.writable()));
        }
        regions.sort(Comparator.comparingLong(Region::base));
        return new GlobalMemory(regions);
    }

    /** An object that needs symbols from elsewhere cannot run, but its code can still be examined. */
    private static byte[] codeImage(CodeObject object) {
        if (object.symbols().stream().noneMatch(symbol -> symbol.origin() == CodeObject.Origin.UNDEFINED)) {
            return object.load(GlobalMemory.IMAGE_BASE);
        }
        byte[] image = new byte[object.imageSize()];
        for (CodeObject.Range range : object.codeRanges()) {
            System.arraycopy(
                    object.bytes(range.address(), range.size()), 0, image, (int) range.address(), (int) range.size());
        }
        return image;
    }
}
