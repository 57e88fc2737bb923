package wavesmith.emulator.dispatch;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import wavesmith.emulator.state.Fault;
import wavesmith.emulator.state.GlobalMemory;
import wavesmith.emulator.state.Region;
import wavesmith.emulator.texture.Image;
import wavesmith.emulator.texture.Sampler;
import wavesmith.isa.Target;
import wavesmith.isa.object.CodeObject;
import wavesmith.isa.object.KernelDescriptor;
import wavesmith.isa.object.KernelMetadata;

/** The memory that a kernel reads its arguments from, with the buffers and the LDS that they point to. */
final class ArgumentSegment {
    /** Compilers widen their loads of arguments. */
    private static final int READABLE_PAST_END = 64;

    private static final int LARGEST_SIZE = 1 << 20;

    /** A buffer of the user's, and the emulator's copy of it. */
    private record Copy(HostArray original, byte[] contents, long address) {}

    private final GlobalMemory memory;
    private final Target target;
    private final Region bytes;
    private final List<Copy> copies = new ArrayList<>();
    private final long address;
    private long ldsBytes;

    ArgumentSegment(
            CodeObject.Kernel kernel,
            Target target,
            Request request,
            Grid grid,
            GlobalMemory memory,
            Map<String, Long> services) {
        KernelMetadata metadata = kernel.metadata();
        if (metadata.kernargSegmentSize() > LARGEST_SIZE) {
            throw new Fault(
                    "the metadata asks for an argument segment of %d bytes".formatted(metadata.kernargSegmentSize()));
        }
        byte[] contents = new byte[metadata.kernargSegmentSize() + READABLE_PAST_END];
        this.memory = memory;
        this.target = target;
        this.bytes = new Region("the argument segment", 0, contents, true);
        this.address = memory.allocate("the argument segment", contents, false);
        long fixedLds =
                Integer.toUnsignedLong(kernel.descriptor().get(KernelDescriptor.Field.GROUP_SEGMENT_FIXED_SIZE));
        this.ldsBytes = fixedLds + request.dynamicLds();
        List<KernelMetadata.Argument> explicit = metadata.arguments().stream()
                .filter(argument -> !argument.hidden())
                .toList();
        if (explicit.size() != request.arguments().size()) {
            throw new Fault("the kernel takes %d arguments, but the launch gives %d"
                    .formatted(explicit.size(), request.arguments().size()));
        }
        for (int i = 0; i < explicit.size(); i++) {
            bind("argument " + i, explicit.get(i), request.arguments().get(i));
        }
        for (KernelMetadata.Argument argument : metadata.arguments()) {
            if (argument.hidden()) {
                put(argument, hiddenValue(argument.valueKind(), grid, services, ldsBytes - fixedLds));
            }
        }
    }

    long address() {
        return address;
    }

    int dword(int index) {
        return (int) bytes.load((long) Integer.BYTES * index, Integer.BYTES);
    }

    /** Returns the LDS that each workgroup needs in all. */
    long ldsBytes() {
        return ldsBytes;
    }

    /** Hands the final contents of the buffers back to the user. */
    void copyBack() {
        copies.forEach(copy -> copy.original.write(copy.contents));
    }

    private void bind(String name, KernelMetadata.Argument argument, Binding binding) {
        boolean isLocal = argument.valueKind().equals("dynamic_shared_pointer");
        switch (binding) {
            case Binding.Value(byte[] value) -> {
                requireKind(name, argument, value.length == argument.size(), "a value of " + value.length + " bytes");
                for (int i = 0; i < argument.size(); i++) {
                    bytes.store((long) argument.offset() + i, 1, value[i]);
                }
            }
            case Binding.Buffer(HostArray contents) -> {
                requireKind(name, argument, argument.size() == Long.BYTES, "a buffer");
                put(argument, addressOf(name, contents));
            }
            case Binding.Local(int size) -> {
                requireKind(name, argument, isLocal, "LDS");
                long alignment = Math.max(1, argument.pointeeAlignment());
                long start = Math.ceilDiv(ldsBytes, alignment) * alignment;
                ldsBytes = start + size;
                put(argument, start);
            }
            case Binding.Image image -> {
                requireKind(name, argument, argument.size() == Long.BYTES, "an image");
                long texels = addressOf(name, image.texels());
                put(
                        argument,
                        resource(name, Image.describe(texels, image.format(), image.hsaType(), image.size(), target)));
            }
            case Binding.Sampler(int bits) -> {
                requireKind(name, argument, argument.size() == Long.BYTES, "a sampler");
                put(argument, resource(name, Sampler.describe(bits)));
            }
            case Binding.Null() -> {
                requireKind(name, argument, isLocal || argument.size() == Long.BYTES, "a null pointer");
                put(argument, isLocal ? -1 : 0);
            }
        }
    }

    private static void requireKind(String name, KernelMetadata.Argument argument, boolean fits, String given) {
        if (!fits) {
            throw new Fault("%s is %s of %d bytes, but the launch gives %s"
                    .formatted(name, argument.valueKind(), argument.size(), given));
        }
    }

    private long addressOf(String name, HostArray contents) {
        for (Copy copy : copies) {
            if (copy.original.equals(contents)) {
                return copy.address;
            }
        }
        byte[] duplicate = contents.read();
        copies.add(new Copy(contents, duplicate, memory.allocate("the buffer of " + name, duplicate, true)));
        return copies.getLast().address;
    }

    private long resource(String name, int[] words) {
        return memory.allocate("the resource of " + name, new HostArray(words, Integer.BYTES).read(), false);
    }

    private void put(KernelMetadata.Argument argument, long value) {
        for (int i = 0; i < Math.min(argument.size(), Long.BYTES); i++) {
            bytes.store((long) argument.offset() + i, 1, value >>> (Byte.SIZE * i));
        }
    }

    /** The services that the emulator lacks, such as the heap, get null pointers. */
    private static long hiddenValue(String kind, Grid grid, Map<String, Long> services, long dynamicLds) {
        int axis = kind.charAt(kind.length() - 1) - 'x';
        return switch (kind) {
            case "hidden_block_count_x", "hidden_block_count_y", "hidden_block_count_z" ->
                grid.global(axis) / grid.local(axis);
            case "hidden_group_size_x", "hidden_group_size_y", "hidden_group_size_z" -> grid.local(axis);
            case "hidden_remainder_x", "hidden_remainder_y", "hidden_remainder_z" ->
                grid.global(axis) % grid.local(axis);
            case "hidden_global_offset_x", "hidden_global_offset_y", "hidden_global_offset_z" -> grid.offset(axis);
            case "hidden_grid_dims" -> grid.dimensions();
            case "hidden_dynamic_lds_size" -> dynamicLds;
            case "hidden_private_base" -> GlobalMemory.PRIVATE_APERTURE;
            case "hidden_shared_base" -> GlobalMemory.SHARED_APERTURE;
            default -> services.getOrDefault(kind, 0L);
        };
    }
}
