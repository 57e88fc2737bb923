package wavesmith.isa.object;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A loadable code object as a loader sees it. Addresses count from the start of the loaded image.
 *
 * @param flags the ELF header's flags: the processor in the low byte, then its feature settings
 * @param version the code object version
 * @param codeRanges the executable sections
 * @param relocations what is left for the loader to patch
 * @param lineSections the sections of its line table, by name
 */
public record CodeObject(
        int flags,
        int version,
        List<Segment> segments,
        List<Range> codeRanges,
        List<Symbol> symbols,
        List<Relocation> relocations,
        MetadataNode.Mapping metadata,
        Map<String, byte[]> lineSections) {

    /** The addresses from {@code address} up to, but without, {@code address + size}. */
    public record Range(long address, long size) {
        public boolean contains(long start, long length) {
            return start >= address && length >= 0 && length <= size && start - address <= size - length;
        }
    }

    /** A piece of the image. Its memory is zero past the bytes that the file gives. */
    public static final class Segment {
        private final Range range;
        private final byte[] bytes;
        private final int permissions;

        Segment(Range range, byte[] bytes, int permissions) {
            this.range = range;
            this.bytes = bytes;
            this.permissions = permissions;
        }

        public Range range() {
            return range;
        }

        public boolean writable() {
            return (permissions & Elf.PF_WRITE) != 0;
        }

        public boolean executable() {
            return (permissions & Elf.PF_EXECUTE) != 0;
        }
    }

    /** Where a symbol's value comes from. */
    public enum Origin {
        IMAGE,
        ABSOLUTE,
        UNDEFINED,
        UNDEFINED_WEAK
    }

    public record Symbol(String name, SymbolType type, Origin origin, boolean global, long address, long size) {}

    /** A place that the loader patches with the symbol's address, or the image's if there is none, plus the addend. */
    public record Relocation(
            long address, RelocationType type, @Nullable Symbol symbol, long addend) {}

    /** All that is needed to launch a kernel. */
    public record Kernel(KernelMetadata metadata, KernelDescriptor descriptor, long descriptorAddress) {
        public long entryAddress() {
            return descriptorAddress + descriptor.entryOffset();
        }
    }

    /** Whether the bytes start as an ELF file does. */
    public static boolean isElf(byte[] bytes) {
        return bytes.length >= 4 && bytes[0] == 0x7f && bytes[1] == 'E' && bytes[2] == 'L' && bytes[3] == 'F';
    }

    /**
     * Reads a code object from any compiler, after making it {@link #loadable}.
     *
     * @throws ObjectFormatException if the bytes are not one
     */
    public static CodeObject read(byte[] file) {
        return new ElfReader(loadable(file)).read();
    }

    /**
     * Links a relocatable object on its own, and returns any other as it is.
     *
     * @throws ObjectFormatException if the bytes are no code object
     */
    public static byte[] loadable(byte[] file) {
        return new ElfReader(file).loadable();
    }

    /** Decodes the source lines of the code. What is missing or damaged has none. */
    public LineTable lines() {
        return new LineProgramReader(lineSections).read();
    }

    /** The processor's {@code EF_AMDGPU_MACH} number. */
    public int machine() {
        return flags & 0xff;
    }

    /** The bytes of address space that the loaded object spans. */
    public int imageSize() {
        long end = 0;
        for (Segment segment : segments) {
            end = Math.max(end, segment.range.address + segment.range.size);
        }
        return (int) end;
    }

    /**
     * A fresh image of all segments, relocated to start at {@code base}.
     *
     * @throws ObjectFormatException if the object refers to a symbol that it does not define
     */
    public byte[] load(long base) {
        byte[] image = new byte[imageSize()];
        for (Segment segment : segments) {
            System.arraycopy(segment.bytes, 0, image, (int) segment.range.address, segment.bytes.length);
        }
        for (Relocation relocation : relocations) {
            long target = resolve(relocation.symbol, base) + relocation.addend;
            relocation.type.patch(image, (int) relocation.address, base + relocation.address, target);
        }
        return image;
    }

    private static long resolve(@Nullable Symbol symbol, long base) {
        if (symbol == null) {
            return base;
        }
        return switch (symbol.origin) {
            case IMAGE -> base + symbol.address;
            case ABSOLUTE -> symbol.address;
            case UNDEFINED_WEAK -> 0;
            case UNDEFINED ->
                throw new ObjectFormatException("the code object uses '" + symbol.name + "' but does not define it");
        };
    }

    /** A copy of a part of the image as the file gives it, without relocation. */
    public byte[] bytes(long address, long size) {
        for (Segment segment : segments) {
            if (segment.range.contains(address, size)) {
                int from = (int) Math.min(address - segment.range.address, segment.bytes.length);
                return Arrays.copyOfRange(segment.bytes, from, from + (int) size);
            }
        }
        throw new ObjectFormatException(
                "no segment holds the " + size + " bytes at address 0x" + Long.toHexString(address));
    }

    public @Nullable Symbol symbol(String name) {
        for (Symbol symbol : symbols) {
            if (symbol.name.equals(name)) {
                return symbol;
            }
        }
        return null;
    }

    /** The kernels, in the metadata's order. */
    public List<Kernel> kernels() {
        List<Kernel> kernels = new ArrayList<>();
        for (MetadataNode.Mapping entry : metadata.mappings("amdhsa.kernels")) {
            kernels.add(kernel(entry));
        }
        return kernels;
    }

    public @Nullable Kernel kernel(String name) {
        for (MetadataNode.Mapping entry : metadata.mappings("amdhsa.kernels")) {
            if (entry.text(".name").equals(name)) {
                return kernel(entry);
            }
        }
        return null;
    }

    private Kernel kernel(MetadataNode.Mapping entry) {
        KernelMetadata kernel = KernelMetadata.from(entry);
        Symbol symbol = symbol(kernel.symbol());
        if (symbol == null || symbol.origin != Origin.IMAGE) {
            throw new ObjectFormatException(
                    "the descriptor '" + kernel.symbol() + "' of kernel '" + kernel.name() + "' is not defined");
        }
        return new Kernel(kernel, KernelDescriptor.from(bytes(symbol.address, KernelDescriptor.SIZE)), symbol.address);
    }
}
